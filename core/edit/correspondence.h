#pragma once

#include "core/graph/model.h"

#include <map>
#include <span>

namespace opscope {

/// Which nodes, values and graphs of one model are which of another. What has no counterpart gives the id
/// that names nothing.
class Correspondence {
public:
    /// `origins` has, for each node of `after`, the node of `before` that it was, if any. `renamed` has
    /// the new names of inputs and weights.
    static Correspondence byOrigins(const ModelPtr& before, const ModelPtr& after,
                                    std::span<const NodeId> origins,
                                    const std::map<ValueId, std::string>& renamed = {});
    static Correspondence identity(const ModelPtr& model);
    /// For two exports of one network: nodes of the same name and type are taken for the same.
    static Correspondence byNames(const ModelPtr& before, const ModelPtr& after);

    Correspondence reversed() const;
    /// `next` starts from the model that this leads to.
    Correspondence then(const Correspondence& next) const;

    const ModelPtr& before() const { return before_; }
    const ModelPtr& after() const { return after_; }

    NodeId of(NodeId node) const { return nodes_[node.index]; }
    ValueId of(ValueId value) const { return values_[value.index]; }
    GraphId of(GraphId graph) const { return graphs_[graph.index]; }
    /// For a node that is gone, the new node that does its work, as a fused operator does for its parts.
    NodeId replacementOf(NodeId node) const { return replacements_[node.index]; }
    /// The node itself if it stays, and else its replacement.
    NodeId successorOf(NodeId node) const { return of(node) ? of(node) : replacementOf(node); }

private:
    Correspondence(ModelPtr before, ModelPtr after);

    void pairMainGraphAndFunctions();
    void pairNodes(NodeId earlier, NodeId later);
    void pairValues(const std::map<ValueId, std::string>& renamed = {});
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
