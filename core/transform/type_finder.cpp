#include "core/transform/type_finder.h"

#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/io/derive_model.h"
#include "core/onnx/signatures.h"

#include <algorithm>

namespace opscope {
namespace {

/// Calls `visit` with each value that a node lists and the slot of its schema.
template <typename Visit>
void forEachSlot(const Node& node, const Signature& signature, const Visit& visit) {
    for (std::size_t slot = 0; slot < node.ownInputCount; ++slot) {
        if (node.inputs[slot] && signature.input(slot) != nullptr)
            visit(node.inputs[slot], *signature.input(slot));
    }
    for (std::size_t slot = 0; slot < node.outputs.size(); ++slot) {
        if (node.outputs[slot] && signature.output(slot) != nullptr)
            visit(node.outputs[slot], *signature.output(slot));
    }
}

} // namespace

ValueType TypeFinder::typeOf(ValueId value) {
    value = definitionOf(model_, value);
    ValueType type = inferred(value);
    if (!type.dtype().empty())
        return type;
    const Group& group = groupOf(value);
    const bool hasNoChoice = group.allowed && group.allowed->size() == 1;
    if (const Result<ValueType> deduced =
            parseValueType(hasNoChoice ? group.allowed->front() : group.dtype)) {
        type.element = deduced->element;
        type.container = deduced->container;
    }
    return type;
}

ElementType TypeFinder::guessFor(ValueId value) {
    value = definitionOf(model_, value);
    if (groupOf(value).guess != ElementType::Unknown)
        return groupOf(value).guess;

    // Most operators yield the type of their inputs. Where those are floats and indices, they yield floats.
    ElementType guess = ElementType::Unknown;
    std::set<ValueId> seen;
    for (ValueId at = value;
         at && model_[at].producer && guess == ElementType::Unknown && seen.insert(at).second;) {
        const std::vector<ValueId>& inputs = model_[model_[at].producer].inputs;
        const auto twin = std::ranges::find_if(inputs, [&](ValueId input) {
            return input && &groupOf(definitionOf(model_, input)) == &groupOf(at);
        });
        if (twin != inputs.end()) {
            at = definitionOf(model_, *twin);
            continue;
        }
        for (const ValueId input : inputs) {
            const ElementType element = input ? typeOf(input).element : ElementType::Unknown;
            if (guess == ElementType::Unknown || (!isFloating(guess) && isFloating(element)))
                guess = element;
        }
        at = inputs.empty() ? ValueId() : definitionOf(model_, inputs.front());
    }
    Group& group = groupOf(value);
    std::vector<ElementType> candidates{guess, ElementType::Float32, ElementType::Int64};
    for (const std::string& dtype : group.allowed.value_or(std::vector<std::string>()))
        candidates.push_back(elementTypeNamed(dtype));
    const auto fitting = std::ranges::find_if(candidates, [&](ElementType element) {
        return element != ElementType::Unknown &&
               (!group.allowed || std::ranges::count(*group.allowed, elementTypeName(element)) > 0);
    });
    return group.guess = fitting == candidates.end() ? ElementType::Float32 : *fitting;
}

ValueType TypeFinder::inferred(ValueId value) {
    const ValueType& known = model_[value].type;
    const GraphId outermost = outermostGraph(model_, model_[value].graph);
    if (!model_[outermost].isFunction || (known.shape && !known.dtype().empty()))
        return known;
    ValueType found;
    if (const std::optional<ValueId> argument = cutter_.argumentFor(value)) {
        found = *argument ? typeOf(*argument) : found;
    } else {
        if (!inferredFunctions_.contains(outermost))
            inferThroughCalls(outermost);
        found = inFunctions_[value];
    }
    return found.dtype().empty() ? known : found;
}

int TypeFinder::callDepthOf(GraphId function) const {
    int depth = 0;
    for (; const NodeId call = cutter_.firstCall(function); ++depth)
        function = outermostGraph(model_, model_[call].graph);
    return depth;
}

void TypeFinder::inferThroughCalls(GraphId function) {
    const int depth = callDepthOf(function);
    std::vector<GraphId> pending;
    for (const Graph& graph : model_.graphs) {
        if (graph.isFunction && callDepthOf(graph.id) == depth && inferredFunctions_.insert(graph.id).second)
            pending.push_back(graph.id);
    }
    // A function that another pending one calls would not be lifted out in their common cut, so it waits for
    // a later round.
    while (!pending.empty()) {
        std::vector<NodeId> nodes;
        for (const GraphId id : pending)
            nodes.insert(nodes.end(), model_[id].nodes.begin(), model_[id].nodes.end());
        const std::set<GraphId> called = allGraphsBelow(model_, nodes);
        const auto ready =
            std::ranges::stable_partition(pending, [&](GraphId id) { return called.contains(id); });
        if (ready.empty())
            return;
        inferTogether({ready.begin(), ready.end()});
        pending.erase(ready.begin(), ready.end());
    }
}

void TypeFinder::inferTogether(const std::vector<GraphId>& functions) {
    CutRequest request;
    for (const GraphId id : functions)
        request.nodes.insert(request.nodes.end(), model_[id].nodes.begin(), model_[id].nodes.end());
    Result<Blueprint> submodel = cutter_.cut(request);
    if (!submodel)
        return;
    for (TypedValue& input : submodel->boundary->inputs)
        input.type = typeOf(input.value);
    const Result<DerivedModel> derived = deriveModel(*submodel);
    if (!derived)
        return;
    const Model& alone = *derived->model;
    const auto adopt = [&](const std::vector<ValueId>& ours, const std::vector<ValueId>& theirs) {
        for (std::size_t slot = 0; slot < std::min(ours.size(), theirs.size()); ++slot) {
            if (ours[slot] && theirs[slot])
                inFunctions_[ours[slot]] = alone[theirs[slot]].type;
        }
    };
    for (const Node& clone : alone.nodes) {
        const Node& node = model_[derived->origins[clone.id.index]];
        if (!std::ranges::binary_search(functions, outermostGraph(model_, node.graph)))
            continue;
        adopt(node.outputs, clone.outputs);
        for (std::size_t body = 0; body < node.bodies.size(); ++body)
            adopt(model_[node.bodies[body]].inputs, alone[clone.bodies[body]].inputs);
    }
}

TypeFinder::Group& TypeFinder::groupOf(ValueId value) {
    if (!sets_)
        formGroups();
    return groups_[sets_->leader(value.index)];
}

void TypeFinder::formGroups() {
    DisjointSets& sets = sets_.emplace(model_.values.size());
    std::vector<Signature> signatures(model_.operators.size());
    for (const auto& op : model_.operators) {
        if (op->schemaVersion > 0)
            signatures[op->index] =
                signatureOf(op->domain, op->type, op->schemaVersion).value_or(Signature());
    }
    for (const Node& node : model_.nodes) {
        std::map<std::string_view, ValueId> firstOfGroup;
        forEachSlot(node, signatures[node.op->index], [&](ValueId value, const Signature::Slot& slot) {
            value = definitionOf(model_, value);
            if (!slot.group.empty())
                sets.join(firstOfGroup.try_emplace(slot.group, value).first->second.index, value.index);
        });
    }
    for (const Value& value : model_.values) {
        if (!value.type.dtype().empty())
            groups_[sets.leader(value.id.index)].dtype = value.type.dtype();
    }
    for (const Node& node : model_.nodes) {
        forEachSlot(node, signatures[node.op->index], [&](ValueId value, const Signature::Slot& slot) {
            Group& group = groups_[sets.leader(definitionOf(model_, value).index)];
            if (!group.dtype.empty())
                return;
            if (!group.allowed)
                group.allowed = slot.types;
            std::erase_if(*group.allowed, [&](const std::string& dtype) { return !slot.allows(dtype); });
        });
    }
}

} // namespace opscope
