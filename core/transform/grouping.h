#pragma once

#include "core/transform/assignment.h"

namespace opscope {

struct NodeGroup {
    std::uint32_t backend = 0;
    std::vector<NodeId> nodes;
};

/// The main graph's nodes, Constants aside, in groups of one backend each and in an order in which they can
/// run. No two groups of one backend could be merged without making a cycle. The graph must have none.
std::vector<NodeGroup> groupByBackend(const Model& model, const Assignment& assignment);

} // namespace opscope
