#include "core/infer/pass.h"

#include "core/algebra/size_text.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/graph/nesting.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

constexpr const char* tooLong = "the expression for it grew too long";

/// Keeps what a rule has made within the limits, so that no later step takes long.
void trim(Application& in, Fact& fact) {
    if (fact.shape && fact.shape->size() > limits::inferredRank) {
        in.unknownBecause(fmt::format("it has more than {} axes", limits::inferredRank));
        fact = {.element = fact.element, .container = fact.container};
    }
    for (Size& size : fact.shape ? std::span(*fact.shape) : std::span<Size>()) {
        if (size.known() && isAtLeast(-1, size))
            throw Misfit("it would give a size of " + textOf(size));
        if (size.isExpression())
            size = size.length() > limits::expressionLength ? in.unknownBecause(tooLong) : size.atLeast(0);
    }
    const auto isTooLong = [](const Element& element) {
        return element.whole.length() + element.divisor.length() > limits::expressionLength;
    };
    const bool checksElements = fact.elements && fact.elements.use_count() == 1;
    if ((checksElements && std::ranges::any_of(*fact.elements, isTooLong)) ||
        (fact.ramp && isTooLong({fact.ramp->first, fact.ramp->step})) || isTooLong({fact.itemCount})) {
        in.unknownBecause(tooLong);
        fact = fact.typeOnly();
    }
}

std::string withInputShapes(const Application& in, std::string message) {
    constexpr std::size_t mostShown = 3;
    std::vector<std::string> shapes;
    for (std::size_t slot = 0; slot < std::min(in.inputs.size(), mostShown); ++slot) {
        if (in.has(slot) && in.input(slot).shape && in.input(slot).shape->size() <= limits::inferredRank)
            shapes.push_back(
                fmt::format("{} is {}", inputLabel(in.node, slot), shapeText(typeOf(in.input(slot)))));
    }
    return shapes.empty() ? message : fmt::format("{} (input {})", message, fmt::join(shapes, ", "));
}

} // namespace

Pass::Pass(const Model& model, const Inference& inference, const Control& control, PassObserver* observer)
    : model_(model),
      given_(inference.given),
      control_(control),
      observer_(observer),
      inputs_(model, inference, ledger_),
      hints_(model, inference, inputs_, ledger_),
      probe_(model, control),
      plans_(model.operators.size()),
      facts_(model.values.size()),
      readsDone_(model.values.size()),
      isAbsent_(model.values.size()),
      wasEntered_(model.graphs.size()),
      visits_(model.graphs.size()),
      visitsLeft_(model.nodes.size() + limits::nodes) {
    // Each Application points into it.
    calls_.reserve(2 * limits::bodyNesting + 2);
    for (const auto& op : model.operators)
        plans_[op->index].rule = ruleFor(*op);
}

Result<void> Pass::run(Sink sink) {
    if (const Result<void> named = inputs_.checkNames(); !named)
        return named;
    sink_ = std::move(sink);
    for (const Value& value : model_.values) {
        if (value.producer || value.tensor || value.outer ||
            (value.isGraphInput && value.graph != mainGraphId))
            continue;
        Fact fact = value.isGraphInput ? inputFactOf(value.id) : Fact();
        // Nothing defines it.
        if (!value.isGraphInput)
            hints_.apply(value, fact);
        assign(value.id, std::move(fact));
    }
    runNodes(model_.mainGraph());
    runUncalledFunctions();
    if (control_.stopped())
        return cancelled();
    tellOfInnerValues();
    return {};
}

void Pass::runUncalledFunctions() {
    observer_ = nullptr;
    ledger_.reach = Ledger::Reach::Never;
    isInUncalledFunction_ = true;
    for (const Graph& graph : model_.graphs) {
        if (graph.isFunction && !wasEntered_[graph.id.index])
            enter(graph, std::vector<std::optional<Fact>>(graph.inputs.size(), Fact()));
    }
}

void Pass::tellOfInnerValues() {
    if (!sink_ || model_.graphs.size() == 1)
        return;
    for (const Value& value : model_.values) {
        if (value.graph == mainGraphId || value.tensor || value.outer)
            continue;
        if (skippedGraphs_)
            sink_(value, {});
        else
            sink_(value, model_[outermostGraph(model_, value.graph)].isFunction ? overAllCalls_[value.id]
                                                                                : factAt(value.id));
    }
}

Fact& Pass::factAt(ValueId value) {
    const Value& defined = model_[definitionOf(model_, value)];
    std::unique_ptr<Fact>& fact = facts_[defined.id.index];
    if (!fact) {
        fact = std::make_unique<Fact>(defined.tensor ? factOf(*defined.tensor) : Fact());
        hints_.hideElementsIfOpaque(defined.id, *fact);
    }
    return *fact;
}

void Pass::forgetIfRead(ValueId value) {
    if (value && readsDone_[value.index] == model_.uses[value.index].size())
        facts_[value.index].reset();
}

void Pass::assign(ValueId value, Fact fact) {
    const Fact& kept = *(facts_[value.index] = std::make_unique<Fact>(std::move(fact)));
    if (sink_ && model_[value].graph == mainGraphId && !model_[value].tensor)
        sink_(model_[value], kept);
    const auto isChosen = [&](NodeId call) {
        const auto chosen = given_.calls.find(model_[call].op->function);
        return chosen == given_.calls.end() || chosen->second == call;
    };
    if (isTrial_ || (calls_.empty() && !isInUncalledFunction_) || !std::ranges::all_of(calls_, isChosen))
        return;
    if (const auto [entry, isNew] = overAllCalls_.try_emplace(value, kept.typeOnly()); !isNew)
        entry->second = commonFact(entry->second, kept);
}

void Pass::runNodes(const Graph& graph) {
    for (std::size_t done = 0; const NodeId id : graph.sorted) {
        if (graph.id == mainGraphId && done++ % 1024 == 0)
            control_.report("Inferring shapes",
                            static_cast<double>(done) / static_cast<double>(graph.sorted.size()));
        if (control_.stopped())
            return;
        const Node& node = model_[id];
        runNode(node);
        if (graph.id != mainGraphId)
            continue;
        for (const ValueId input : node.inputs) {
            if (input)
                ++readsDone_[input.index];
            forgetIfRead(input);
        }
        for (const ValueId output : node.outputs)
            forgetIfRead(output);
    }
}

void Pass::runNode(const Node& node) {
    const bool isPlainConstant =
        node.op->isConstant && node.outputs.size() == 1 && node.outputs[0] && model_[node.outputs[0]].tensor;
    if (isPlainConstant && observer_ == nullptr)
        return;
    OperatorPlan& plan = plans_[node.op->index];
    if (!plan.opset) {
        plan.opset = opsetIn(model_, node.graph, node.domain()).value_or(newestRuledOpset);
        if (node.op->schemaVersion > 0 && !node.op->function &&
            *plan.opset <= newestKnownOpset(node.op->domain))
            plan.signature = signatureOf(node.op->domain, node.op->type, *plan.opset);
    }
    Application in(model_, node, calls_, ledger_);
    // The operators that ONNX Runtime has taken over from ONNX behave as in the newest opset.
    in.opset = node.domain().empty() ? *plan.opset : newestRuledOpset;
    in.inputs.reserve(node.ownInputCount);
    bool isFromData = false;
    for (const ValueId input : std::span(node.inputs).first(node.ownInputCount)) {
        in.inputs.push_back(input && !isAbsent_[definitionOf(model_, input).index] ? &factAt(input)
                                                                                   : nullptr);
        isFromData = isFromData || (in.inputs.back() != nullptr && in.inputs.back()->isFromData);
    }
    in.outputs.resize(node.outputs.size(), {.isFromData = isFromData});
    if (observer_ != nullptr)
        observer_->beforeNode(in);
    checkElementTypes(in, plan);
    if (isPlainConstant)
        in.output() = factAt(node.outputs[0]);
    else
        infer(in, plan.rule);
    in.outputs.resize(node.outputs.size());
    doubtStoredSizes(in, plan.rule != nullptr);
    for (std::size_t slot = 0; slot < node.outputs.size(); ++slot) {
        if (node.outputs[slot] && !isPlainConstant)
            hints_.apply(model_[node.outputs[slot]], in.outputs[slot]);
    }
    if (observer_ != nullptr)
        observer_->afterNode(in);
    for (std::size_t slot = 0; slot < node.outputs.size(); ++slot) {
        if (node.outputs[slot] && !isPlainConstant)
            assign(node.outputs[slot], std::move(in.outputs[slot]));
    }
}

void Pass::infer(Application& in, const ShapeRule* rule) {
    try {
        if (in.node.op->function || !in.node.bodies.empty())
            runBodies(in);
        else if (rule != nullptr)
            applyRule(*rule, in);
        else if (in.node.op->schemaVersion > 0)
            askOnnx(in);
        else
            in.unknownBecause("Opscope has no rule for this operator, and ONNX no schema");
        for (Fact& output : in.outputs)
            trim(in, output);
        noteUseOfDefaults(in);
    } catch (const Misfit& misfit) {
        in.unknownBecause(misfit.what());
        noteMisfit(in.node, withInputShapes(in, misfit.what()));
        for (Fact& output : in.outputs)
            output = {.element = output.element, .container = output.container};
    }
}

void Pass::checkElementTypes(const Application& in, OperatorPlan& plan) {
    if (!plan.signature)
        return;
    std::vector<ElementType> elements;
    elements.reserve(in.inputs.size());
    for (const Fact* input : in.inputs)
        elements.push_back(input != nullptr && input->container.empty() ? input->element
                                                                        : ElementType::Unknown);
    if (plan.allowedTypes.contains(elements))
        return;
    std::vector<std::string_view> dtypes(elements.size());
    std::ranges::transform(elements, dtypes.begin(), elementTypeName);
    if (std::optional<std::string> fault = plan.signature->inputTypeFault(dtypes))
        noteMisfit(in.node, std::move(*fault));
    else
        plan.allowedTypes.insert(std::move(elements));
}

void Pass::noteMisfit(const Node& node, std::string message) {
    const bool isIdle = ledger_.reach == Ledger::Reach::Never && !isTrial_ && !isInUncalledFunction_;
    ledger_.note(
        {isIdle ? ShapeFault::Kind::IdleMisfit : ShapeFault::Kind::Misfit, node.id, {}, std::move(message)});
}

/// Where a rule shows that a size may vary but cannot say how, a stored number is that of one run only.
void Pass::doubtStoredSizes(Application& in, bool hasRule) const {
    const bool sizesVary = !freeSizes().empty() || given_.changesTypes();
    const bool isInDoubt = (hasRule && (!in.whyUnknown.empty() || (in.unreadInput && sizesVary))) ||
                           std::ranges::any_of(in.inputs, [](const Fact* input) {
                               return input != nullptr && input->doubtsStoredSizes;
                           });
    for (Fact& output : in.outputs)
        output.doubtsStoredSizes = (isInDoubt || output.doubtsStoredSizes) &&
                                   (!output.shape || !std::ranges::all_of(*output.shape, &Size::known));
}

void Pass::noteUseOfDefaults(const Application& in) {
    for (std::size_t slot = 0; slot < in.inputs.size() && model_.irVersion >= firstIrWithPlainWeights;
         ++slot) {
        if (in.has(slot) && in.input(slot).elements &&
            model_[definitionOf(model_, in.node.inputs[slot])].isOverridable)
            ledger_.assume("The initializers that are also inputs keep their stored values.");
    }
}

void Pass::askOnnx(Application& in) {
    constexpr int mostUnanswered = 12;
    for (std::size_t slot = 0; slot < in.inputs.size(); ++slot) {
        // ONNX takes an input without a type for one that is left out.
        if (in.has(slot) && typeOf(in.input(slot)).dtype().empty()) {
            in.unrankedInput = slot;
            return;
        }
    }
    const auto isLeftToCall = [](const Attribute& attribute) {
        return std::holds_alternative<Attribute::Reference>(attribute.data);
    };
    in.unknownBecause("ONNX's inference does not tell it");
    if (unansweredQuestions_ >= mostUnanswered ||
        (calls_.empty() && std::ranges::any_of(in.node.attributes, isLeftToCall)))
        return;
    const NodeProbe::Types types = probe_.infer(in.node, in.inputs, calls_);
    if (!types && types.error().kind == Error::Kind::Failed)
        throw Misfit(types.error().message);
    if (!types) {
        ++unansweredQuestions_;
        cutShort(fmt::format("at {}, {}, so some shapes are unknown", model_.mention(in.node.id),
                             types.error().message));
        return;
    }
    const auto sizeOfInputs = [&](std::string_view name) {
        for (const Fact* input : in.inputs) {
            for (const Size& size : input != nullptr ? input->shape.value_or(Sizes()) : Sizes()) {
                if (size.isExpression() && textOf(size) == name)
                    return size;
            }
        }
        return Size();
    };
    for (std::size_t slot = 0; slot < in.outputs.size(); ++slot) {
        const bool isFromData = in.outputs[slot].isFromData;
        in.outputs[slot] = factOf(types->at(slot), sizeOfInputs);
        in.outputs[slot].isFromData = isFromData;
    }
}

void Pass::cutShort(std::string reason) {
    if (whyCutShort_.empty())
        whyCutShort_ = std::move(reason);
}

} // namespace opscope
