#pragma once

#include "core/graph/model.h"

namespace opscope {

/// A hash of a model's operators, wiring, attributes and small constants. The names of nodes and of what they
/// compute do not count.
std::size_t fingerprintOf(const Model& model);

} // namespace opscope
