#pragma once

#include "core/trace/trace.h"

#include <map>
#include <set>

namespace opscope {

/// An edge that a search has gone along, from the node that it left to the one that it reached.
using FollowedEdge = std::pair<NodeId, NodeId>;

/// What a search has learnt by one step. An edge is listed only if the search has followed it.
struct TraceState {
    /// The node that the step is about. A weight or a graph input has no node, so its reader stands for it.
    NodeId current;
    /// The edge that the step itself follows.
    std::optional<FollowedEdge> followed;
    /// The path or match so far. A path is in order, and ends with the current node unless that has failed or
    /// is being left.
    std::vector<NodeId> held;
    std::set<FollowedEdge> heldEdges;
    /// Known to be part of the answer. Only walks and searches have roles.
    std::map<NodeId, Roles> found;
    std::set<FollowedEdge> foundEdges;
    /// Refused or given up, and neither held nor found: for a pattern or a graph, since this root was begun.
    std::set<NodeId> dead;
    std::set<FollowedEdge> deadEdges;
};

TraceState stateAt(const Trace& trace, std::size_t place);

} // namespace opscope
