#include "core/infer/shape_inference.h"

#include "core/infer/inference_model.h"
#include "core/onnx/messages.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/worker_tasks.h"
#include "core/worker/trail.h"

#include <algorithm>

namespace opscope {
namespace {

using Cause = ModelWarning::Cause;

/// Takes over what `inferred` knows and `type` does not. Returns whether there was anything.
bool refine(ValueType& type, ValueType inferred) {
    bool refined = false;
    if (type.dtype().empty() && !inferred.dtype().empty()) {
        type.element = inferred.element;
        type.container = std::move(inferred.container);
        refined = true;
    }
    if (!inferred.shape)
        return refined;
    if (!type.shape) {
        type.shape = std::move(inferred.shape);
        return true;
    }
    if (type.shape->size() != inferred.shape->size())
        return refined;
    for (std::size_t axis = 0; axis < type.shape->size(); ++axis) {
        Dimension& stored = (*type.shape)[axis];
        const Dimension& found = (*inferred.shape)[axis];
        if ((stored.size < 0 && found.size >= 0) || (!stored.known() && found.known())) {
            stored = found;
            refined = true;
        }
    }
    return refined;
}

/// A stored element type or rank that the operators contradict is left over from an earlier graph.
bool isStale(const Value& value, const ValueType& inferred) {
    if (!value.producer)
        return false;
    const ValueType& stored = value.type;
    const auto isKnown = [](const ValueType& type) { return type.element != ElementType::Unknown; };
    return (isKnown(stored) && isKnown(inferred) && stored.element != inferred.element) ||
           (stored.shape && inferred.shape && stored.shape->size() != inferred.shape->size());
}

/// What one run of ONNX's inference has found.
struct Pass : InferenceFindings {
    /// Why it did not come to its end, if so. It then has the types that were found until then.
    std::optional<std::string> whyCutShort;
};

class Inference {
public:
    Inference(onnx::ModelProto& proto, BuiltModel& built, const Control& control)
        : proto_(proto), built_(built), model_(built.model), control_(control) {}

    Result<void> run() {
        prepareForInference(proto_, built_);
        const Result<Pass> first = runPass();
        if (!first)
            return errorOf(first);
        if (!first->whyGivenUp && !first->mayHaveDroppedType) {
            adopt(*first);
            return {};
        }
        // Only a pass without the stored shapes shows whether one of them is stale.
        forgetStoredShapes(built_);
        return runPass().map([&](const Pass& second) { adoptBetter(*first, second); });
    }

private:
    /// After a crash it starts again, and passes over the node that ONNX was at.
    Result<Pass> runPass() const {
        constexpr std::size_t mostCrashes = 12;
        constexpr std::uint64_t memoryForEachNode = 4096;
        constexpr std::size_t trailForEachValue = 256;
        const std::string serialized = proto_.SerializeAsString();
        InferenceQuestion question{serialized, {}, {}};
        for (const Value& value : model_.values)
            question.graphOfValue.push_back(value.tensor ? noIndex : value.graph.index);
        Trail trail = Trail::withRoomFor(trailForEachValue * (model_.values.size() + 256));
        WorkerRequest request{.subject = "ONNX's shape inference", .trail = &trail};
        request.limits.memory += memoryForEachNode * model_.nodes.size();
        request.whileWaiting = [&] {
            const auto nodeCount = static_cast<double>(model_.nodes.size() + 1);
            control_.report("Inferring shapes",
                            std::min(1.0, static_cast<double>(trail.steps()) / nodeCount));
        };
        for (std::vector<std::uint64_t>& fatalSteps = question.fatalSteps;;
             fatalSteps.push_back(trail.steps())) {
            const std::string bytes = question.encode();
            request.bytes = bytes;
            const WorkerReply reply = askOnnx(OnnxTask::InferShapes, request, control_);
            if (reply)
                return Pass{InferenceFindings::decode(*reply), {}};
            const WorkerFault& fault = reply.error();
            if (fault.kind == WorkerFault::Kind::Cancelled || fault.kind == WorkerFault::Kind::Unavailable)
                return tl::unexpected(fault.asError());
            if (fault.kind != WorkerFault::Kind::Crashed || fatalSteps.size() == mostCrashes ||
                std::ranges::count(fatalSteps, trail.steps()) > 0)
                return Pass{{.types = std::string(trail.bytes())}, fault.message};
        }
    }

    /// Gives false if a type could not be read.
    template <typename Visit>
    bool forEachType(const Pass& pass, const Visit& visit) {
        bool areReadable = true;
        for (onnx::ValueInfoProto info; const std::string_view bytes : splitParts(pass.types)) {
            if (parseStructure(bytes, info) && indexInName(info.name()) < model_.values.size())
                visit(model_.values[indexInName(info.name())], convertType(info.type()));
            else
                areReadable = false;
        }
        return areReadable;
    }

    bool foundStaleType(const Pass& pass) {
        bool found = false;
        forEachType(
            pass, [&](const Value& value, const ValueType& type) { found = found || isStale(value, type); });
        return found;
    }

    void adoptBetter(const Pass& withStoredShapes, const Pass& without) {
        if (withStoredShapes.whyGivenUp)
            warnOfInference(model_, Cause::FailedNodes,
                            "shape inference stopped, and went on without the stored shapes: " +
                                *withStoredShapes.whyGivenUp);
        if (without.whyCutShort)
            adoptTypes(withStoredShapes);
        adopt(withStoredShapes.whyGivenUp || without.whyCutShort || foundStaleType(without)
                  ? without
                  : withStoredShapes);
    }

    void adopt(const Pass& pass) {
        for (const std::string_view warning : splitParts(pass.warnings))
            warnOfInference(model_, Cause::FailedNodes, warning);
        if (pass.whyGivenUp)
            warnOfInference(model_, Cause::FailedNodes,
                            "shape inference failed, so some shapes are unknown: " + *pass.whyGivenUp);
        if (pass.whyCutShort)
            warnOfInference(model_, Cause::CutShort, *pass.whyCutShort + ", so some shapes are unknown");
        adoptTypes(pass);
    }

    void adoptTypes(const Pass& pass) {
        const TypeSource source =
            std::ranges::count(model_.warnings, Cause::NewerOpset, &ModelWarning::cause) > 0
                ? TypeSource::InferredWithOlderSchema
                : TypeSource::Inferred;
        const bool areReadable = forEachType(pass, [&](Value& value, ValueType inferred) {
            if (source == TypeSource::Inferred && isStale(value, inferred))
                value.type = {};
            if (refine(value.type, std::move(inferred)))
                value.typeSource = source;
        });
        if (!areReadable)
            warnOfInference(model_, Cause::FailedNodes,
                            "shape inference gave types that cannot be read, so some shapes are unknown");
        for (Value& value : model_.values) {
            if (value.outer && refine(value.type, model_[value.outer].type))
                value.typeSource = model_[value.outer].typeSource;
        }
    }

    onnx::ModelProto& proto_;
    BuiltModel& built_;
    Model& model_;
    const Control& control_;
};

} // namespace

Result<void> inferShapes(onnx::ModelProto& proto, BuiltModel& built, const Control& control) {
    return Inference(proto, built, control).run();
}

} // namespace opscope
