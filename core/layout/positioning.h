#pragma once

#include "core/layout/layered_graph.h"

namespace opscope {

/// The centre of each vertex, such that each rank keeps its order and heavy edges are short or vertical.
std::vector<double> positionInRanks(const LayeredGraph& graph, const LayeredGraph::Order& order);

} // namespace opscope
