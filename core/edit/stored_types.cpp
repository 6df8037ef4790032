#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/graph/display.h"
#include "core/graph/nesting.h"
#include "core/rules/rule.h"

#include <fmt/format.h>

namespace opscope {
namespace {

/// The names of unnamed axes are made up, and so do not count.
bool saysTheSame(const ValueType& one, const ValueType& other) {
    const auto isSame = [](const Dimension& left, const Dimension& right) {
        return left == right || (left.isUnnamed && right.isUnnamed);
    };
    return one.dtype() == other.dtype() && one.shape.has_value() == other.shape.has_value() &&
           (!one.shape || std::ranges::equal(*one.shape, *other.shape, isSame));
}

bool isOpaque(const Operator& op) {
    return op.schemaVersion == 0 && !op.function && ruleFor(op) == nullptr;
}

/// By value index in the later model.
std::vector<bool> findRetyped(const Correspondence& from, const Model& typed) {
    std::vector<bool> isRetyped(typed.values.size());
    for (const Value& value : from.before()->values) {
        if (const ValueId later = from.of(value.id))
            isRetyped[later.index] = !saysTheSame(value.type, typed[later].type);
    }
    return isRetyped;
}

/// The values whose types may rest on what the file stores for an operator that cannot be inferred, although
/// that operator now gets something else.
std::set<ValueId> findDoubtful(const Correspondence& from, std::span<const NodeId> touched) {
    const Model& before = *from.before();
    const Model& after = *from.after();
    if (std::ranges::none_of(after.operators, [](const auto& op) { return isOpaque(*op); }))
        return {};
    const std::vector<bool> isRetyped = findRetyped(from, after);
    std::set<NodeId> changed;
    for (const NodeId id : touched) {
        const auto typeIn = [](const Model& model) {
            return [&model](ValueId value) { return value ? model[value].type : ValueType(); };
        };
        const NodeId later = from.of(id);
        const bool isRewired =
            later && !std::ranges::equal(before[id].inputs, after[later].inputs, {},
                                         [&](ValueId value) { return value ? from.of(value) : value; });
        if (later && (!isRewired || !std::ranges::equal(before[id].inputs, after[later].inputs, saysTheSame,
                                                        typeIn(before), typeIn(after))))
            changed.insert(later);
    }
    std::set<ValueId> doubtful;
    for (const Graph& graph : after.graphs) {
        for (const NodeId id : graph.sorted) {
            const Node& node = after[id];
            const auto reads = [&](const auto& has) {
                return std::ranges::any_of(
                    node.inputs, [&](ValueId input) { return input && has(definitionOf(after, input)); });
            };
            if (reads([&](ValueId input) { return doubtful.contains(input); }) ||
                (isOpaque(*node.op) &&
                 (changed.contains(id) || reads([&](ValueId input) { return isRetyped[input.index]; }))))
                doubtful.insert(node.outputs.begin(), node.outputs.end());
        }
    }
    return doubtful;
}

} // namespace

std::map<ValueId, ValueType> outdatedTypes(const Correspondence& from, const Model& typed) {
    std::vector<bool> isOutdated = findRetyped(from, typed);
    std::set<ValueId> wereWrong;
    for (const ShapeFault& fault : from.before()->inference->faults)
        wereWrong.insert(fault.value ? from.of(fault.value) : ValueId());
    for (const ShapeFault& fault : typed.inference->faults) {
        if (fault.value && !wereWrong.contains(fault.value))
            isOutdated[fault.value.index] = true;
    }
    // Inference spells "batch size" as "batch_size", and the file should go on with its own.
    const std::map<ValueId, ValueType>& declared = typed.inference->declared;
    std::map<std::string, std::string> spellings;
    for (const ValueId input : from.before()->mainGraph().inputs) {
        const std::optional<Shape>& shape = (*from.before())[input].type.shape;
        const auto stored = from.before()->inference->declared.find(input);
        for (std::size_t axis = 0;
             shape && stored != from.before()->inference->declared.end() && axis < shape->size(); ++axis) {
            if (const Dimension& dimension = (*shape)[axis];
                !dimension.symbol.empty() && !dimension.isUnnamed)
                spellings.emplace(dimension.symbol, stored->second.shape->at(axis).symbol);
        }
    }
    std::map<ValueId, ValueType> types;
    for (const auto& [id, stored] : declared) {
        if (!isOutdated[id.index] || !stored.container.empty())
            continue;
        ValueType& type = types[id] = typed[id].type;
        if (type.element == ElementType::Unknown)
            type.element = stored.element;
        for (Dimension& dimension : type.shape ? std::span(*type.shape) : std::span<Dimension>()) {
            if (dimension.isUnnamed)
                dimension = {};
            else if (const auto spelling = spellings.find(dimension.symbol); spelling != spellings.end())
                dimension.symbol = spelling->second;
        }
    }
    return types;
}

Result<Edited> followTypes(Edited edited, std::span<const NodeId> touched, const Control& control) {
    const Given given{.outdated = findDoubtful(edited.correspondence, touched)};
    const Result<ModelPtr> typed =
        given.outdated.empty() ? edited.model() : modelGiven(edited.model(), given, control);
    if (!typed)
        return errorOf(typed);
    const Model& before = *edited.correspondence.before();
    for (std::size_t slot = 0; slot < before.mainGraph().outputs.size(); ++slot) {
        const Value& was = before[before.mainGraph().outputs[slot]];
        const Value& is = (**typed)[(*typed)->mainGraph().outputs[slot]];
        if (!saysTheSame(was.type, is.type))
            edited.warnings.push_back(fmt::format("the output '{}' is now {}, and was {}",
                                                  printable(was.name), typeText(is.type),
                                                  typeText(was.type)));
    }
    Blueprint blueprint{.source = edited.model(), .types = outdatedTypes(edited.correspondence, **typed)};
    return blueprint.types.empty() ? std::move(edited) : realizeNext(edited, std::move(blueprint), control);
}

} // namespace opscope
