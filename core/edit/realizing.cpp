#include "core/base/text.h"
#include "core/edit/attributes.h"
#include "core/edit/changes.h"
#include "core/graph/display.h"
#include "core/graph/nesting.h"
#include "core/infer/node_probe.h"
#include "core/io/derive_model.h"
#include "core/onnx/signatures.h"
#include "core/transform/names.h"

#include <fmt/format.h>

namespace opscope {
namespace {

bool isMisfit(const ShapeFault& fault) {
    return fault.kind == ShapeFault::Kind::Misfit || fault.kind == ShapeFault::Kind::IdleMisfit;
}

/// `inferred` is what ONNX says of them, if it has been asked.
Result<void> checkOutputs(const Model& model, const Node& node, std::int64_t opset,
                          std::span<const ValueType> inferred) {
    const std::optional<Signature> signature = signatureOf(node.domain(), node.type(), opset);
    for (std::size_t slot = 0; signature && slot < node.outputs.size(); ++slot) {
        const ValueType type = node.outputs[slot] ? model[node.outputs[slot]].type : ValueType();
        const Signature::Slot* formal = signature->output(slot);
        // A Constant may hold what an initializer may, whatever its schema says.
        if (formal != nullptr && type.element != ElementType::Unknown && type.container.empty() &&
            !formal->allows(type.dtype()) && !node.op->isConstant)
            return failure(fmt::format("it cannot give {}", type.dtype()));
        if (slot < inferred.size() && contradict(type, inferred[slot]))
            return failure(fmt::format("its output is {}, but by ONNX's definition {}", typeText(type),
                                       typeText(inferred[slot])));
    }
    return {};
}

/// What ONNX's checker and inference have against one node.
Result<void> askAbout(const Model& model, const Node& node, NodeProbe& probe) {
    const std::int64_t opset = opsetIn(model, node.graph, node.domain()).value_or(0);
    if (node.op->schemaVersion == 0 || opset > newestKnownOpset(node.domain()))
        return {};
    if (const Result<void> allowed = checkChoices(node, opset); !allowed)
        return allowed;
    // Inference reads shapes, axes and scales.
    constexpr std::uint64_t longestOperand = 64;
    NewNode asked{node.domain(), node.type()};
    std::vector<NodeProbe::NewInput> inputs;
    bool canInfer = node.bodies.empty() && !node.op->isConstant;
    for (const ValueId id : std::span(node.inputs).first(node.ownInputCount)) {
        const Value* value = id ? &model[id] : nullptr;
        const bool isOperand = value != nullptr && value->tensor &&
                               value->tensor->elementCount() <= longestOperand && !mayChange(model, id);
        inputs.push_back(value == nullptr
                             ? NodeProbe::NewInput{false}
                             : NodeProbe::NewInput{true, value->type, isOperand ? value->tensor : nullptr});
        canInfer = canInfer &&
                   (value == nullptr || (value->type.shape && value->type.element != ElementType::Unknown));
    }
    for (const ValueId output : node.outputs)
        asked.outputs.push_back(output ? Operand(output) : Operand());
    for (const Attribute& attribute : node.attributes)
        asked.attributes.push_back({attribute.name, NewAttribute::Copy{node.id, attribute.name}});
    if (!canInfer)
        return probe.check(node, opset).and_then([&] { return checkOutputs(model, node, opset, {}); });
    return probe.judge(asked, inputs, opset).and_then([&](const std::vector<ValueType>& types) {
        return checkOutputs(model, node, opset, types);
    });
}

/// ONNX begins a message with its kind, as in "[ShapeInferenceError] ".
std::string withoutTag(const std::string& message) {
    const std::size_t end = message.starts_with('[') ? message.find("] ") : std::string::npos;
    return end == std::string::npos ? message : message.substr(end + 2);
}

/// "Add 'sum' (node 3)" as the user knows it, which is from the source.
std::string mentionOf(const Correspondence& back, NodeId node) {
    const NodeId earlier = back.successorOf(node);
    return earlier ? back.after()->mention(earlier) : back.before()->mention(node);
}

/// What owns a body was written for the types that the body gives.
Result<void> requireSameResultsOfBodies(const Correspondence& correspondence) {
    const Model& before = *correspondence.before();
    const Model& after = *correspondence.after();
    for (const Graph& body : before.graphs) {
        const GraphId later = body.owner ? correspondence.of(body.id) : GraphId();
        for (std::size_t slot = 0; later && slot < body.outputs.size(); ++slot) {
            const std::string_view was = before[body.outputs[slot]].type.dtype();
            const std::string_view is = after[after[later].outputs[slot]].type.dtype();
            if (!was.empty() && !is.empty() && was != is)
                return failure(fmt::format("{} would get {} in place of {} from its {}",
                                           before.mention(body.owner), is, was, printable(body.name)));
        }
    }
    return {};
}

} // namespace

Edited unchanged(const ModelPtr& model, std::string summary) {
    return {Correspondence::identity(model), std::move(summary)};
}

Edited nothingFound(const ModelPtr& model, std::string summary) {
    return {.correspondence = Correspondence::identity(model),
            .summary = std::move(summary),
            .foundNothing = true};
}

Result<Edited> realize(Blueprint blueprint, std::string summary, const Control& control) {
    const std::vector<std::string> repeated = makeNodeNamesUnique(blueprint);
    return deriveModel(blueprint, control).map([&](const DerivedModel& derived) {
        return Edited{
            Correspondence::byOrigins(blueprint.source, derived.model, derived.origins, blueprint.valueNames),
            std::move(summary),
            repeated.empty() ? std::vector<std::string>() : std::vector{repeatedNamesNotice(repeated)}};
    });
}

Result<Edited> realizeNext(const Edited& earlier, Blueprint blueprint, const Control& control) {
    return realize(std::move(blueprint), earlier.summary, control).map([&](Edited next) {
        next.correspondence = earlier.correspondence.then(next.correspondence);
        next.warnings.insert(next.warnings.begin(), earlier.warnings.begin(), earlier.warnings.end());
        return next;
    });
}

Result<Edited> refuseFaults(Edited edited, std::span<const NodeId> touched, const Control& control) {
    const Correspondence& correspondence = edited.correspondence;
    const Model& before = *correspondence.before();
    const Model& after = *correspondence.after();
    const auto refuse = [&](NodeId node, const std::string& why) {
        return failure(fmt::format("{} could not work: {}", mentionOf(correspondence.reversed(), node), why));
    };

    // One that is in a function has as many successors as it is inlined, and those have no origin.
    std::set<NodeId> excused;
    std::set<std::string> excusedIfNew;
    for (const ShapeFault& fault : before.inference->faults) {
        if (isMisfit(fault)) {
            excused.insert(correspondence.successorOf(fault.node));
            excusedIfNew.insert(correspondence.of(fault.node) ? "" : before[fault.node].type());
        }
    }
    for (const ShapeFault& fault : after.inference->faults) {
        if (isMisfit(fault) && !excused.contains(fault.node) &&
            !excusedIfNew.contains(after[fault.node].type()))
            return refuse(fault.node, fault.message);
    }
    NodeProbe askingBefore(before, control);
    NodeProbe askingAfter(after, control);
    for (const NodeId id : touched) {
        const NodeId later = correspondence.successorOf(id);
        const Result<void> verdict = later ? askAbout(after, after[later], askingAfter) : Result<void>();
        if (!verdict && verdict.error().kind != Error::Kind::Failed)
            return control.stopped()
                       ? cancelled()
                       : failure(before.mention(id) + " could not be checked: " + verdict.error().message);
        if (!verdict && askAbout(before, before[id], askingBefore))
            return refuse(later, withoutTag(verdict.error().message));
    }
    return requireSameResultsOfBodies(correspondence).map([&] { return std::move(edited); });
}

} // namespace opscope
