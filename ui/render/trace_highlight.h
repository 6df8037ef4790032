#pragma once

#include "core/trace/trace.h"
#include "ui/render/colouring.h"

namespace opscope {

/// One step of a search: the current node, the path or match so far, dead branches and what has been found.
/// The node that a learner is `asked` about gets a question mark.
Layer layerOf(const Trace& trace, std::size_t place, NodeId asked = {});

} // namespace opscope
