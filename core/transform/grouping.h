#pragma once

#include "core/transform/assignment.h"

#include <set>

namespace opscope {

struct NodeGroup {
    std::uint32_t backend = 0;
    std::vector<NodeId> nodes;
    /// Where groups have copies of a node, its readers do not tell what has to be an output. These two do:
    /// what later groups need of it, and all that it computes.
    std::vector<ValueId> gives;
    std::set<ValueId> withheld;
};

/// The main graph's nodes, Constants aside, in groups of one backend each and in an order in which they can
/// run. No two groups of one backend could be merged without making a cycle. The graph must have none.
std::vector<NodeGroup> groupByBackend(const Model& model, const Assignment& assignment);

} // namespace opscope
