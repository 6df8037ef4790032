#include "core/transform/target_builder.h"

#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/match/datum_operations.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

using Kind = Target::Kind;

constexpr std::int64_t firstOpsetWithCastLike = 15;

bool isConstant(const Target& target) {
    return target.kind == Kind::Number || target.kind == Kind::Tensor || target.kind == Kind::Parameter;
}

/// For `NODE.attr.name`, the expression NODE and the name.
std::optional<std::pair<const Expr*, std::string>> plainAttribute(const Expr& expr) {
    if (expr.kind != Expr::Kind::Index || expr.operands[0].kind != Expr::Kind::Field ||
        expr.operands[0].field != "attr" || expr.operands[1].kind != Expr::Kind::Literal)
        return std::nullopt;
    const auto* name = std::get_if<std::string>(&expr.operands[1].literal);
    return name == nullptr ? std::nullopt
                           : std::optional(std::pair(&expr.operands[0].operands.front(), *name));
}

bool sameElements(const Tensor& first, const Tensor& second) {
    const auto same = [&]<typename Storage>(const Storage* ours) {
        return ours != nullptr && *ours == std::get<Storage>(second.storage);
    };
    return first.element == second.element && first.shape == second.shape &&
           (same(std::get_if<Tensor::Bytes>(&first.storage)) ||
            same(std::get_if<Tensor::Strings>(&first.storage)));
}

} // namespace

Result<Replacement> TargetBuilder::build(const Target& target, const Match& match, ValueId value) {
    match_ = &match;
    root_ = &model_[match.root];
    made_ = {.root = match.root, .values = {value}};
    const ValueType before = types_.typeOf(value);
    const Result<Built> built = target.kind == Kind::Operator ? operation(target, true)
                                : isConstant(target)          ? constant(target, {before.element}, true)
                                                              : label(target);
    if (!built)
        return errorOf(built);
    if (!built->isPresent)
        return failure("the target is an empty slot there, which cannot replace a value");
    if (made_.nodes.empty())
        made_.existing = std::get<ValueId>(built->operand);
    if (contradict(before, built->type))
        return failure(fmt::format("the result would have the wrong type, {}, where the match gives {}",
                                   spellValueType(built->type), spellValueType(before)));
    made_.keepsRank = before.shape && built->type.shape;
    return std::move(made_);
}

bool TargetBuilder::readsVariable(const Target& target, const Match& match) {
    const Subjects subjects{&model_[match.root], &model_[match.root], {}, match.bindings};
    return std::ranges::any_of(
               target.settings,
               [&](const Target::Setting& setting) { return readsVariable(setting.value, subjects); }) ||
           std::ranges::any_of(target.operands,
                               [&](const Target& operand) { return readsVariable(operand, match); });
}

bool TargetBuilder::readsVariable(const Expr& expr, const Subjects& subjects) {
    if (expr.kind == Expr::Kind::Field && expr.field == "value") {
        Scratch scratch;
        const Datum owner = compiled(expr.operands.front()).evaluate(subjects, scratch);
        if (owner.as<ValueId>() != nullptr &&
            mayChange(model_, *owner.as<ValueId>(), reading_.strictness.inputsAreFrozen))
            return true;
    }
    return std::ranges::any_of(expr.operands,
                               [&](const Expr& operand) { return readsVariable(operand, subjects); });
}

Result<TargetBuilder::Built> TargetBuilder::label(const Target& target) {
    const auto place = static_cast<std::size_t>(std::ranges::find(labels_, target.label) - labels_.begin());
    const ValueId value =
        target.kind == Kind::Label && place < labels_.size() ? match_->bindings[place] : ValueId();
    if (!value)
        return Built{{.isPresent = false}, {}};
    if (model_[value].producer == root_->id)
        return failure(fmt::format("${} is what the match itself gives, so the result would have a cycle",
                                   printable(target.label)));
    return Built{
        {true, types_.typeOf(value),
         mayChange(model_, value, reading_.strictness.inputsAreFrozen) ? nullptr : model_[value].tensor},
        value};
}

Result<TargetBuilder::Built> TargetBuilder::operation(const Target& target, bool isLast) {
    const GraphId outermost = outermostGraph(model_, root_->graph);
    const std::pair key(&target, model_[outermost].opsets);
    if (!operators_.contains(key))
        operators_.emplace(key, resolveOperator(model_, outermost, target.type));
    const Result<TargetOperator>& op = operators_.at(key);
    if (!op)
        return errorOf(op);
    const Result<std::vector<Built>> inputs = operands(target, *op, isLast);
    if (!inputs)
        return errorOf(inputs);
    Result<std::vector<NewAttribute>> settings = attributes(target, *op);
    if (!settings)
        return errorOf(settings);

    NewNode node{op->domain, op->type, {}, {}, outputsOf(*op, isLast), std::move(*settings)};
    std::ranges::transform(*inputs, std::back_inserter(node.inputs), &Built::operand);
    made_.imports.emplace_back(op->domain, op->opset);
    Built result;
    if (op->canBeJudged) {
        const std::vector<NodeProbe::NewInput> given(inputs->begin(), inputs->end());
        std::vector<std::string_view> dtypes;
        dtypes.reserve(given.size());
        for (const NodeProbe::NewInput& input : given)
            dtypes.push_back(input.type.dtype());
        if (const std::optional<std::string> fault = op->signature->inputTypeFault(dtypes))
            return failure(fmt::format("the new {} cannot work: {}", op->type, *fault));
        const Result<std::vector<ValueType>> types = probe_.judge(node, given, op->opset);
        if (!types && types.error().kind == Error::Kind::Unanswered)
            return failure(
                fmt::format("the new {} could not be checked: {}", op->type, types.error().message));
        if (!types)
            return failure(fmt::format("ONNX refuses the new {}: {}", op->type, types.error().message));
        const auto matched = std::ranges::find(node.outputs, Operand(made_.values.front()));
        result.type = (*types)[isLast ? static_cast<std::size_t>(matched - node.outputs.begin()) : 0];
    }
    made_.hidesTypes = made_.hidesTypes || !op->canBeJudged;
    result.operand = addNode(std::move(node), isLast);
    return result;
}

Result<std::vector<TargetBuilder::Built>> TargetBuilder::operands(const Target& target,
                                                                  const TargetOperator& op, bool isLast) {
    std::vector<Built> inputs(target.operands.size(), Built{{.isPresent = false}, {}});
    // Constants come second, for they take their types from the others.
    for (const bool constants : {false, true}) {
        for (std::size_t place = 0; place < inputs.size(); ++place) {
            const Target& operand = target.operands[place];
            if (isConstant(operand) != constants)
                continue;
            Result<Built> built = constants ? constant(operand, hintFor(place, inputs, op, isLast), false)
                                  : operand.kind == Kind::Operator ? operation(operand, false)
                                                                   : label(operand);
            if (!built)
                return errorOf(built);
            inputs[place] = std::move(*built);
        }
    }
    while (!inputs.empty() && !inputs.back().isPresent)
        inputs.pop_back();
    return inputs;
}

TargetBuilder::TypeHint TargetBuilder::hintFor(std::size_t place, std::span<const Built> inputs,
                                               const TargetOperator& op, bool isLast) {
    const std::optional<Signature>& signature = op.signature;
    TypeHint hint{.slot = signature ? signature->input(place) : nullptr};
    if (hint.slot != nullptr && hint.slot->types.size() == 1)
        return {elementTypeNamed(hint.slot->types.front())};
    const auto isOurs = [&](const Signature::Slot* slot) {
        return hint.slot == nullptr ||
               (slot != nullptr && !slot->group.empty() && slot->group == hint.slot->group);
    };
    ElementType nearest = ElementType::Unknown;
    for (std::size_t distance = 1; distance < inputs.size(); ++distance) {
        for (const std::size_t other : {place - distance, place + distance}) {
            if (other >= inputs.size() || !inputs[other].isPresent)
                continue;
            if (nearest == ElementType::Unknown)
                nearest = inputs[other].type.element;
            if (isOurs(signature ? signature->input(other) : nullptr) &&
                (hint.twin == nullptr || hint.twin->type.dtype().empty()))
                hint.twin = &inputs[other];
        }
    }
    if (hint.twin != nullptr && !hint.twin->type.dtype().empty())
        hint.element = hint.twin->type.element;
    else if (isLast && isOurs(signature ? signature->output(0) : nullptr))
        hint.element = types_.typeOf(made_.values.front()).element;
    else if (hint.twin == nullptr && hint.slot != nullptr && hint.slot->allows(elementTypeName(nearest)))
        hint.element = nearest;
    return hint;
}

Result<std::vector<NewAttribute>> TargetBuilder::attributes(const Target& target, const TargetOperator& op) {
    std::vector<NewAttribute> made;
    for (const Target::Setting& setting : target.settings) {
        // What expressions cannot hold is copied: a tensor's type, and a function's reference to its call.
        if (const auto plain = plainAttribute(setting.value)) {
            Scratch scratch;
            const Datum owner = compiled(*plain->first).evaluate(subjects(), scratch);
            if (const auto* node = owner.as<NodeId>()) {
                const Attribute* attribute = model_[*node].attribute(plain->second);
                if (attribute == nullptr)
                    continue;
                if (std::holds_alternative<Attribute::Reference>(attribute->data) ||
                    std::holds_alternative<Attribute::Tensors>(attribute->data)) {
                    made.push_back({setting.name, NewAttribute::Copy{*node, plain->second}});
                    continue;
                }
            }
        }
        std::optional<AttributeKind> kind;
        if (op.signature && op.signature->attributes.contains(setting.name))
            kind = op.signature->attributes.at(setting.name);
        const Result<void> added =
            compute(compiled(setting.value), subjects()).and_then([&](const std::optional<Computed>& value) {
                return !value ? Result<void>()
                              : attributeFrom(setting.name, *value, kind).map([&](NewAttribute each) {
                                    made.push_back(std::move(each));
                                });
            });
        if (!added)
            return failure(fmt::format("{}'s attribute {} {}", op.type, setting.name, added.error().message));
    }
    return made;
}

std::vector<Operand> TargetBuilder::outputsOf(const TargetOperator& op, bool isLast) {
    std::vector<Operand> outputs{isLast ? Operand(made_.values.front()) : Operand(freshName(op.type))};
    const auto isNeeded = [&](ValueId value) {
        return value && value != made_.values.front() &&
               (model_[value].isPinned() || !model_.uses[value.index].empty());
    };
    const bool isSameOperator = op.type == root_->type() && op.domain == root_->domain();
    const bool couldGiveAll = root_->outputs.front() == made_.values.front() &&
                              (!op.signature || op.signature->mostOutputs >= root_->outputs.size());
    if (isLast && (isSameOperator || (couldGiveAll && std::ranges::any_of(root_->outputs, isNeeded)))) {
        outputs.clear();
        for (const ValueId value : root_->outputs) {
            outputs.push_back(value ? Operand(value) : Operand());
            if (value && value != made_.values.front())
                made_.values.push_back(value);
        }
    }
    while (op.signature && outputs.size() < op.signature->fewestOutputs)
        outputs.emplace_back(freshName(op.type));
    return outputs;
}

Result<TargetBuilder::Built> TargetBuilder::constant(const Target& target, const TypeHint& hint,
                                                     bool isLast) {
    const Result<ConstantRequest> request =
        requestOf(target, [&](const Expr& expr) { return compute(compiled(expr), subjects()); });
    if (!request)
        return errorOf(request);
    const bool isInFunction = model_[outermostGraph(model_, root_->graph)].isFunction;
    const bool isFree = request->dtype == ElementType::Unknown;
    // Each call of a function may bring another type.
    const bool castsLater = isFree && hint.twin != nullptr &&
                            (isInFunction || hint.element == ElementType::Unknown) &&
                            opsetIn(model_, root_->graph, "") >= firstOpsetWithCastLike;
    if (isFree && !castsLater && hint.twin != nullptr && hint.element == ElementType::Unknown)
        return failure(
            "the type of a new constant's neighbour is unknown; state one, as in tensor(1, 'float32')");
    ElementType element = isFree ? hint.element : request->dtype;
    if (element == ElementType::Unknown) {
        element = request->value.naturalType();
        if (hint.slot != nullptr && !hint.slot->allows(elementTypeName(element)) &&
            hint.slot->allows("float32"))
            element = ElementType::Float32;
    }
    Result<Tensor> tensor = encodeTensor(element, request->value.shape, request->value.elements);
    if (!tensor)
        return errorOf(tensor);

    Built built{{true, tensorType(tensor->element, tensor->shape), std::make_shared<const Tensor>(*tensor)},
                {}};
    const auto give = [&](NewNode node) {
        node.outputs = {isLast ? Operand(made_.values.front()) : Operand(freshName(node.type))};
        made_.imports.emplace_back("", opsetIn(model_, root_->graph, "").value_or(firstOpsetWithCastLike));
        built.operand = addNode(std::move(node), isLast);
    };
    if (target.kind == Kind::Parameter && !isInFunction) {
        const Result<Operand> stored = weight(target, *request, std::move(*tensor));
        if (!stored)
            return errorOf(stored);
        built.operand = *stored;
        if (isLast)
            give({.type = "Identity", .inputs = {*stored}});
    } else {
        if (target.kind == Kind::Parameter)
            memory_.warnings.insert(
                "a function cannot hold an initializer, so parameter() makes a Constant there");
        give({.type = "Constant", .attributes = {{"value", std::move(*tensor)}}});
    }
    if (castsLater) {
        give({.type = "CastLike", .inputs = {built.operand, hint.twin->operand}});
        built.type.element = hint.element;
        built.constant = nullptr;
    }
    return built;
}

Result<Operand> TargetBuilder::weight(const Target& target, const ConstantRequest& request, Tensor tensor) {
    const auto fresh = [&] {
        return NewWeight{request.name.empty() ? freshName("parameter") : names_.take(request.name), tensor};
    };
    if (!request.isShared)
        return made_.weights.emplace_back(fresh()).name;
    auto shared = memory_.sharedWeights.find(&target);
    if (shared == memory_.sharedWeights.end())
        shared = memory_.sharedWeights.emplace(&target, fresh()).first;
    if (!sameElements(shared->second.tensor, tensor))
        return failure(
            "the shared parameter would have another value, type or shape than for an earlier match");

    const std::string& name = shared->second.name;
    if (!existingWeights_.contains(name)) {
        const auto earlier = std::ranges::find(model_.values, name, &Value::name);
        existingWeights_[name] = earlier == model_.values.end() ? ValueId() : earlier->id;
    }
    if (existingWeights_[name])
        return existingWeights_[name];
    return made_.weights.emplace_back(shared->second).name;
}

Operand TargetBuilder::addNode(NewNode node, bool isLast) {
    // What stands before a name's last slash is the node's scope.
    if (!root_->name.empty())
        node.name = isLast && node.type == root_->type()
                        ? root_->name
                        : root_->name.substr(0, root_->name.rfind('/') + 1) + node.type;
    node.replaces = root_->id;
    return made_.nodes.emplace_back(std::move(node)).outputs.front();
}

const Predicate& TargetBuilder::compiled(const Expr& expr) {
    return expressions_.try_emplace(&expr, model_, expr, labels_, reading_).first->second;
}

std::string TargetBuilder::freshName(const std::string& type) {
    return names_.take(model_[made_.values.front()].name + "_" + type);
}

} // namespace opscope
