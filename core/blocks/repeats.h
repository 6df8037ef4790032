#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"

namespace opscope {

/// A block that comes several times: connected, disjoint sets of nodes with the same types, attributes and
/// inner edges.
struct Repeat {
    /// Two or more, all in one graph, the upstream ones first. Nodes at the same place in them correspond.
    /// They hold no Constant nodes, and drawing each as one box makes no cycle.
    std::vector<std::vector<NodeId>> instances;
};

/// From structure alone; outermost first. Instances of two repeats are disjoint, or one lies within the
/// other.
Result<std::vector<Repeat>> findRepeats(const Model& model, const Control& control = {});

} // namespace opscope
