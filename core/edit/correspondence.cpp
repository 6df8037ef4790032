#include "core/edit/correspondence.h"

#include "core/graph/display.h"
#include "core/graph/nesting.h"

#include <map>
#include <ranges>
#include <tuple>

namespace opscope {
namespace {

/// Hands out ids by key. Those of one key come in the order in which they were added.
template <typename Key, typename Id>
class Namesakes {
public:
    void add(Key key, Id id) { ids_.emplace(std::move(key), id); }

    Id take(const Key& key) {
        const auto first = ids_.lower_bound(key);
        return first == ids_.end() || first->first != key ? Id() : ids_.extract(first).mapped();
    }

private:
    std::multimap<Key, Id> ids_;
};

using NodeKey = std::pair<std::string_view, std::string_view>;

/// A node without a name is known by its output's.
NodeKey keyOf(const Model& model, const Node& node) {
    const bool goesByOutput = node.name.empty() && !node.outputs.empty() && node.outputs[0];
    return {goesByOutput ? model[node.outputs[0]].name : node.name, node.type()};
}

template <typename Id>
std::vector<Id> inverseOf(const std::vector<Id>& later, std::size_t laterCount) {
    std::vector<Id> earlier(laterCount);
    for (std::size_t index = 0; index < later.size(); ++index) {
        if (later[index])
            earlier[later[index].index] = Id(index);
    }
    return earlier;
}

} // namespace

Correspondence::Correspondence(ModelPtr before, ModelPtr after)
    : before_(std::move(before)),
      after_(std::move(after)),
      nodes_(before_->nodes.size()),
      values_(before_->values.size()),
      graphs_(before_->graphs.size()) {}

Correspondence Correspondence::byOrigins(const ModelPtr& before, const ModelPtr& after,
                                         std::span<const NodeId> origins,
                                         const std::map<ValueId, std::string>& renamed) {
    Correspondence made(before, after);
    made.pairMainGraphAndFunctions();
    for (std::size_t index = 0; index < origins.size(); ++index) {
        if (origins[index])
            made.pairNodes(origins[index], NodeId(index));
    }
    made.pairValues(renamed);
    made.findReplacements();
    return made;
}

Correspondence Correspondence::identity(const ModelPtr& model) {
    Correspondence made(model, model);
    std::ranges::transform(model->nodes, made.nodes_.begin(), &Node::id);
    std::ranges::transform(model->values, made.values_.begin(), &Value::id);
    std::ranges::transform(model->graphs, made.graphs_.begin(), &Graph::id);
    made.replacements_.resize(model->nodes.size());
    return made;
}

Correspondence Correspondence::byNames(const ModelPtr& before, const ModelPtr& after) {
    Correspondence made(before, after);
    made.pairMainGraphAndFunctions();
    // A body comes after the graph that holds it, so it is paired by the time that its turn comes.
    for (const Graph& graph : before->graphs) {
        if (!made.of(graph.id))
            continue;
        Namesakes<NodeKey, NodeId> later;
        for (const NodeId id : (*after)[made.of(graph.id)].nodes)
            later.add(keyOf(*after, (*after)[id]), id);
        for (const NodeId id : graph.nodes) {
            if (const NodeId found = later.take(keyOf(*before, (*before)[id])))
                made.pairNodes(id, found);
        }
    }
    made.pairValues();
    made.findReplacements();
    return made;
}

Correspondence Correspondence::reversed() const {
    Correspondence back(after_, before_);
    back.nodes_ = inverseOf(nodes_, after_->nodes.size());
    back.values_ = inverseOf(values_, after_->values.size());
    back.graphs_ = inverseOf(graphs_, after_->graphs.size());
    back.findReplacements();
    return back;
}

Correspondence Correspondence::then(const Correspondence& next) const {
    Correspondence both(before_, next.after_);
    const auto follow = [&](auto id) { return id ? next.of(id) : id; };
    std::ranges::transform(nodes_, both.nodes_.begin(), follow);
    std::ranges::transform(values_, both.values_.begin(), follow);
    std::ranges::transform(graphs_, both.graphs_.begin(), follow);
    both.findReplacements();
    return both;
}

void Correspondence::pairMainGraphAndFunctions() {
    graphs_[mainGraphId.index] = mainGraphId;
    Namesakes<std::string, GraphId> later;
    for (const Graph& graph : after_->graphs) {
        if (graph.isFunction)
            later.add(graphLabel(*after_, graph.id), graph.id);
    }
    for (const Graph& graph : before_->graphs) {
        if (graph.isFunction)
            graphs_[graph.id.index] = later.take(graphLabel(*before_, graph.id));
    }
}

void Correspondence::pairNodes(NodeId earlier, NodeId later) {
    nodes_[earlier.index] = later;
    Namesakes<std::string_view, GraphId> bodies;
    for (const GraphId body : (*after_)[later].bodies)
        bodies.add((*after_)[body].name, body);
    for (const GraphId body : (*before_)[earlier].bodies)
        graphs_[body.index] = bodies.take((*before_)[body].name);
}

void Correspondence::pairValues(const std::map<ValueId, std::string>& renamed) {
    // Most values keep their node and their name, and need no search.
    std::vector<bool> isTaken(after_->values.size());
    for (const Value& value : before_->values) {
        const Node* producer =
            value.producer && of(value.producer) ? &(*after_)[of(value.producer)] : nullptr;
        const ValueId same = producer != nullptr && value.outputIndex < producer->outputs.size()
                                 ? producer->outputs[value.outputIndex]
                                 : ValueId();
        if (same && (*after_)[same].name == value.name) {
            values_[value.id.index] = same;
            isTaken[same.index] = true;
        }
    }
    Namesakes<std::pair<GraphId, std::string_view>, ValueId> later;
    for (const Value& value : after_->values) {
        if (!isTaken[value.id.index])
            later.add({value.graph, value.name}, value.id);
    }
    for (const Value& value : before_->values) {
        if (of(value.id))
            continue;
        const ValueId defined = definitionOf(*before_, value.id);
        const auto name = value.producer ? renamed.end() : renamed.find(defined);
        values_[value.id.index] =
            later.take({of(value.graph), name != renamed.end() ? name->second : value.name});
    }
    // A value that has been renamed is still the same output of the same node.
    for (const Value& value : before_->values) {
        if (of(value.id) || !value.producer || !of(value.producer))
            continue;
        const Node& producer = (*after_)[of(value.producer)];
        if (value.outputIndex < producer.outputs.size() && producer.outputs[value.outputIndex])
            values_[value.id.index] =
                later.take({producer.graph, (*after_)[producer.outputs[value.outputIndex]].name});
    }
}

void Correspondence::findReplacements() {
    const std::vector<NodeId> origins = inverseOf(nodes_, after_->nodes.size());
    const auto newProducerOf = [&](ValueId later) {
        const NodeId producer = later ? (*after_)[later].producer : NodeId();
        return producer && !origins[producer.index] ? producer : NodeId();
    };
    const auto replacementBehind = [&](ValueId output) {
        NodeId found = newProducerOf(of(output));
        for (const Use& use : before_->uses[output.index]) {
            if (found)
                break;
            if (!of(use.node))
                found = replacementOf(use.node);
            else if (const Node& reader = (*after_)[of(use.node)]; use.slot < reader.inputs.size())
                found = newProducerOf(reader.inputs[use.slot]);
        }
        return found;
    };
    replacements_.assign(nodes_.size(), {});
    for (const Graph& graph : before_->graphs) {
        for (const NodeId id : std::views::reverse(graph.sorted)) {
            for (const ValueId output : (*before_)[id].outputs) {
                if (output && !of(id) && !replacementOf(id))
                    replacements_[id.index] = replacementBehind(output);
            }
        }
    }
}

} // namespace opscope
