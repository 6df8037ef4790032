#pragma once

#include "core/base/control.h"
#include "core/io/blueprint.h"

namespace opscope {

/// Replaces calls of local functions by their bodies, with all calls within those. `calls` lie outside of
/// functions. The functions that are then no longer called go.
Result<Blueprint> inlineCalls(const ModelPtr& model, std::span<const NodeId> calls, const Control& control);

} // namespace opscope
