#pragma once

#include "core/graph/model.h"

#include <span>

namespace opscope {

/// Which nodes, values and graphs of one model are which of another. What has no counterpart gives the id
/// that names nothing.
class Correspondence {
public:
    /// `origins` has, for each node of `after`, the node of `before` that it was, if any.
    static Correspondence byOrigins(const ModelPtr& before, const ModelPtr& after,
                                    std::span<const NodeId> origins);
    /// For two exports of one network: nodes of the same name and type are taken for the same.
    static Correspondence byNames(const ModelPtr& before, const ModelPtr& after);

    Correspondence reversed() const;

    NodeId of(NodeId node) const { return nodes_[node.index]; }
    ValueId of(ValueId value) const { return values_[value.index]; }
    GraphId of(GraphId graph) const { return graphs_[graph.index]; }
    /// For a node that is gone, the new node that does its work, as a fused operator does for its parts.
    NodeId replacementOf(NodeId node) const { return replacements_[node.index]; }

private:
    Correspondence(ModelPtr before, ModelPtr after);

    void pairMainGraphAndFunctions();
    void pairNodes(NodeId earlier, NodeId later);
    void pairValues();
    void findReplacements();

    ModelPtr before_;
    ModelPtr after_;
    /// Each by index in `before_`.
    std::vector<NodeId> nodes_;
    std::vector<ValueId> values_;
    std::vector<GraphId> graphs_;
    std::vector<NodeId> replacements_;
};

} // namespace opscope
