#include "core/transform/cutter.h"

#include "core/base/limits.h"
#include "core/graph/nesting.h"
#include "core/transform/names.h"

#include <algorithm>

#include <ranges>

namespace opscope {

class Cutter::Cut {
public:
    Cut(const Cutter& cutter, const CutRequest& request)
        : cutter_(cutter), model_(*cutter.model_), request_(request), blueprint_{cutter.model_} {}

    Result<Blueprint> run() {
        chooseNodes();
        findOutputs();
        if (request_.dropsUnneeded)
            dropUnneeded();
        for (const ValueId value : request_.alsoGives)
            std::ignore = supply(value, {});
        for (const NodeId id : nodes_) {
            for (const ValueId input : model_[id].inputs) {
                if (const Result<void> supplied = supply(input, id); !supplied)
                    return errorOf(supplied);
            }
        }
        const std::set<GraphId> below = allGraphsBelow(model_, nodes_);
        bringAnnotations(below);
        std::ranges::sort(boundary_.inputs, {}, &TypedValue::value);
        std::ranges::sort(boundary_.weights);
        nodes_.insert(nodes_.end(), constants_.begin(), constants_.end());
        sortByRank(nodes_);
        blueprint_.plans[mainGraphId].steps.assign(nodes_.begin(), nodes_.end());

        std::ranges::copy_if(below, std::inserter(boundary_.functions, boundary_.functions.end()),
                             [&](GraphId id) { return model_[id].isFunction; });
        if (!nodes_.empty() && model_[nodes_.back()].graph != mainGraphId)
            lift(below);
        blueprint_.boundary = std::move(boundary_);
        return std::move(blueprint_);
    }

private:
    std::uint32_t rank(NodeId id) const { return cutter_.ranks_[id.index]; }

    void sortByRank(std::vector<NodeId>& nodes) const {
        std::ranges::sort(nodes, {}, [&](NodeId id) { return rank(id); });
    }

    /// What a reader of `value` reads in the submodel. Weights come along through calls.
    ValueId sourceOf(ValueId value) const {
        value = definitionOf(model_, value);
        for (ValueId reached = value; reached;) {
            const std::optional<ValueId> argument = cutter_.argumentFor(reached);
            if (!argument)
                return request_.backToInputs || model_[reached].isConstant ? reached : value;
            reached = definitionOf(model_, *argument);
        }
        return {};
    }

    NodeId producerOf(ValueId value) const {
        const ValueId source = sourceOf(value);
        return source ? model_[source].producer : NodeId();
    }

    void dropThoseBelowOthers() {
        const std::set<GraphId> below = allGraphsBelow(model_, nodes_);
        std::erase_if(nodes_, [&](NodeId id) { return below.contains(model_[id].graph); });
        sortByRank(nodes_);
        nodes_.erase(std::unique(nodes_.begin(), nodes_.end()), nodes_.end());
    }

    std::vector<NodeId> withAncestors() const {
        std::vector<NodeId> found = nodes_;
        std::unordered_set<std::uint32_t> seen = chosen_;
        for (std::size_t next = 0; next < found.size(); ++next) {
            for (const ValueId input : model_[found[next]].inputs) {
                if (const NodeId producer = producerOf(input); producer && seen.insert(producer.index).second)
                    found.push_back(producer);
            }
        }
        sortByRank(found);
        return found;
    }

    void chooseNodes() {
        nodes_ = request_.nodes;
        dropThoseBelowOthers();
        for (const NodeId id : nodes_)
            chosen_.insert(id.index);
        if (request_.fillsGaps || request_.backToInputs) {
            nodes_ = withAncestors();
            const auto isChosen = [&](ValueId input) { return chosen_.contains(producerOf(input).index); };
            for (const NodeId id : nodes_) {
                if (request_.fillsGaps && std::ranges::any_of(model_[id].inputs, isChosen))
                    chosen_.insert(id.index);
            }
            if (!request_.backToInputs)
                std::erase_if(nodes_, [&](NodeId id) { return !chosen_.contains(id.index); });
            const std::vector<NodeId> before = nodes_;
            dropThoseBelowOthers();
            // A node that was dropped lies in a body or function of another, which then gives the outputs.
            for (const NodeId id : before.size() > nodes_.size() ? nodes_ : std::vector<NodeId>()) {
                if (!model_.graphsBelow(id).empty())
                    chosen_.insert(id.index);
            }
        }
        for (const NodeId id : nodes_)
            members_.insert(id.index);
    }

    /// Gives the submodel `value`, as a weight, a Constant or an input, unless one of its nodes computes it.
    Result<void> supply(ValueId value, NodeId reader) {
        const ValueId source = sourceOf(value);
        if (value && source != definitionOf(model_, value))
            blueprint_.readAs[definitionOf(model_, value)] = source;
        if (!source)
            return {};
        const Value& needed = model_[source];
        if (members_.contains(needed.producer.index)) {
            if (reader && rank(needed.producer) >= rank(reader))
                return failure("the nodes form a cycle at or before " + model_.mention(reader));
        } else if (supplied_.insert(source.index).second) {
            if (needed.isInitializer)
                boundary_.weights.push_back(source);
            else if (needed.isConstant)
                constants_.push_back(needed.producer);
            else
                boundary_.inputs.push_back({source, needed.type});
        }
        return {};
    }

    /// Whether an output that nothing reads is only a by-product of its node, like the mask of a Dropout.
    bool isOptionalResult(const Node& node, ValueId unread) const {
        const std::size_t slot = model_[unread].outputIndex;
        const Operator& op = *node.op;
        const bool isOptional = op.schemaVersion > 0
                                    ? slot < op.optionalOutputs.size() && op.optionalOutputs[slot]
                                    : !op.function && slot > 0;
        return isOptional && std::ranges::any_of(node.outputs, [&](ValueId other) {
                   return other && (other < unread || model_[other].isGraphOutput ||
                                    !model_.uses[other.index].empty());
               });
    }

    void findOutputs() {
        std::vector<ValueId> given = request_.alsoGives;
        std::vector<ValueId> unread;
        for (const NodeId id : nodes_) {
            for (const ValueId value : model_[id].outputs) {
                if (!value || !chosen_.contains(id.index) || request_.withheld.contains(value))
                    continue;
                const std::span<const Use> uses = model_.uses[value.index];
                if (model_[value].isGraphOutput ||
                    std::ranges::any_of(uses, [&](Use use) { return !chosen_.contains(use.node.index); }))
                    given.push_back(value);
                else if (uses.empty() && !isOptionalResult(model_[id], value))
                    (request_.givesUnread ? given : unread).push_back(value);
            }
        }
        // The model's own outputs come first, in their order.
        const std::vector<ValueId>& outputs = model_.mainGraph().outputs;
        std::ranges::stable_sort(given, {}, [&](ValueId value) {
            return model_[value].isGraphOutput ? std::ranges::find(outputs, value) : outputs.end();
        });
        for (const ValueId value : given.empty() ? unread : given)
            boundary_.outputs.push_back({value, model_[value].type});
    }

    void dropUnneeded() {
        std::unordered_set<std::uint32_t> needed;
        for (const TypedValue& output : boundary_.outputs)
            needed.insert(producerOf(output.value).index);
        for (const NodeId id : std::views::reverse(nodes_)) {
            for (const ValueId input : needed.contains(id.index) ? model_[id].inputs : std::vector<ValueId>())
                needed.insert(producerOf(input).index);
        }
        std::erase_if(nodes_, [&](NodeId id) { return !needed.contains(id.index); });
        std::erase_if(members_, [&](std::uint32_t index) { return !needed.contains(index); });
    }

    /// Brings the scale and zero point along if they are constants. False if the submodel has to do without
    /// one.
    bool supplyParameters(const Annotation& annotation, const std::set<GraphId>& below) {
        const auto isHere = [&](ValueId id) {
            return below.contains(model_[id].graph) || members_.contains(model_[id].producer.index) ||
                   supplied_.contains(id.index);
        };
        if (!std::ranges::all_of(annotation.parameters,
                                 [&](ValueId id) { return id && (isHere(id) || model_[id].isConstant); }))
            return false;
        for (const ValueId parameter : annotation.parameters) {
            if (!isHere(parameter))
                std::ignore = supply(parameter, {});
        }
        return true;
    }

    void bringAnnotations(const std::set<GraphId>& below) {
        if (cutter_.annotations_.empty())
            return;
        std::set<ValueId> present;
        for (const std::uint32_t index : supplied_)
            present.emplace(index);
        for (const NodeId id : nodes_)
            present.insert(model_[id].outputs.begin(), model_[id].outputs.end());
        for (const ValueId value : present) {
            const auto [first, last] = cutter_.annotations_.equal_range(value);
            const auto usable = std::find_if(first, last, [&](const auto& entry) {
                const auto [graph, place] = entry.second;
                return !below.contains(graph) && supplyParameters(model_[graph].annotations[place], below);
            });
            if (usable != last)
                boundary_.annotations.push_back(usable->second);
        }
        // A body keeps its annotations, less those that name what stays behind.
        for (const GraphId body : below) {
            for (const Annotation& annotation : model_[body].annotations) {
                supplyParameters(annotation, below);
                std::vector<ValueId> named = annotation.parameters;
                named.push_back(annotation.value);
                for (const ValueId id : named) {
                    if (id && !below.contains(model_[id].graph) && !present.contains(id) &&
                        !supplied_.contains(id.index))
                        blueprint_.droppedValues.insert(id);
                }
            }
        }
    }

    /// Several graphs become one, so their names may clash, and their functions' calls and imports matter.
    void lift(const std::set<GraphId>& below) {
        FreshNames names;
        std::vector<ValueId> defined = boundary_.weights;
        for (const TypedValue& input : boundary_.inputs)
            defined.push_back(input.value);
        OpsetImports& imports = blueprint_.plans[mainGraphId].imports;
        for (const NodeId id : nodes_) {
            std::ranges::copy_if(model_[id].outputs, std::back_inserter(defined),
                                 [](ValueId value) { return bool(value); });
            for (GraphId graph = outermostGraph(model_, model_[id].graph); model_[graph].isFunction;) {
                const NodeId call = cutter_.firstCall(graph);
                if (call && !boundary_.calls.emplace(graph, call).second)
                    break;
                imports.insert(imports.end(), model_[graph].opsets.begin(), model_[graph].opsets.end());
                graph = call ? outermostGraph(model_, model_[call].graph) : mainGraphId;
            }
        }
        // Where two values have one name, the one of the earlier graph keeps it, so the main graph's names
        // stay.
        std::ranges::sort(defined, {}, [&](ValueId value) { return std::pair(model_[value].graph, value); });
        std::erase_if(defined, [&](ValueId value) { return names.reserve(model_[value].name); });
        const FreshNames outermost = names;
        for (const Value& value : model_.values) {
            if (value.outer || !below.contains(value.graph) ||
                below.contains(outermostGraph(model_, value.graph)))
                continue;
            if (outermost.has(value.name))
                defined.push_back(value.id);
            names.reserve(value.name);
        }
        for (const ValueId value : defined)
            blueprint_.valueNames[value] = names.take(model_[value].name);
    }

    const Cutter& cutter_;
    const Model& model_;
    const CutRequest& request_;
    Blueprint blueprint_;
    Boundary boundary_;
    std::vector<NodeId> nodes_;
    std::vector<NodeId> constants_;
    /// The nodes that were asked for, whose values may be outputs, and those that are in the submodel.
    std::unordered_set<std::uint32_t> chosen_;
    std::unordered_set<std::uint32_t> members_;
    std::unordered_set<std::uint32_t> supplied_;
};

Cutter::Cutter(ModelPtr model)
    : model_(std::move(model)), firstCalls_(model_->graphs.size()), ranks_(model_->nodes.size()) {
    // Calls are followed upward by recursion, so their depth has to be bounded.
    constexpr int deepestCall = 2 * limits::bodyNesting;
    std::vector<bool> isReached(model_->graphs.size());
    for (const Graph& graph : model_->graphs) {
        for (std::size_t place = 0; place < graph.annotations.size(); ++place) {
            if (const ValueId value = graph.annotations[place].value)
                annotations_.emplace(value, std::pair(graph.id, place));
        }
    }
    std::uint32_t rank = 0;
    for (const Graph& start : model_->graphs) {
        if (isReached[start.id.index] || start.owner)
            continue;
        isReached[start.id.index] = true;
        std::vector<std::pair<GraphId, int>> queue{{start.id, 0}};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const auto [graph, depth] = queue[next];
            for (const NodeId id : (*model_)[graph].sorted) {
                ranks_[id.index] = rank++;
                for (const GraphId below : model_->graphsBelow(id)) {
                    const bool isCall = (*model_)[below].isFunction;
                    if (isReached[below.index] || (isCall && depth >= deepestCall))
                        continue;
                    isReached[below.index] = true;
                    firstCalls_[below.index] = isCall ? id : NodeId();
                    queue.emplace_back(below, depth + 1);
                }
            }
        }
    }
}

Result<Blueprint> Cutter::cut(const CutRequest& request) const {
    return Cut(*this, request).run();
}

std::optional<ValueId> Cutter::argumentFor(ValueId input) const {
    const Model& model = *model_;
    const NodeId call = firstCall(model[input].graph);
    if (!call || !model[input].isGraphInput)
        return std::nullopt;
    const std::vector<ValueId>& inputs = model[model[input].graph].inputs;
    const auto slot = static_cast<std::size_t>(std::ranges::find(inputs, input) - inputs.begin());
    return slot < model[call].ownInputCount ? model[call].inputs[slot] : ValueId();
}

} // namespace opscope
