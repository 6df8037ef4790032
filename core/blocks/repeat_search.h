#pragma once

#include "core/blocks/bare_graph.h"
#include "core/blocks/repeats.h"

namespace opscope {

/// The repeats of one graph, outermost first. If it is stopped, only some of them.
std::vector<Repeat> searchRepeats(const BareGraph& graph, const Control& control);

} // namespace opscope
