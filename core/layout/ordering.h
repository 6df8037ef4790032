#pragma once

#include "core/layout/layered_graph.h"

namespace opscope {

/// An order with few crossings, found in a bounded number of sweeps.
LayeredGraph::Order orderRanks(const LayeredGraph& graph);

} // namespace opscope
