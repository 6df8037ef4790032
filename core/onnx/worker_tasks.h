#pragma once

#include "core/base/control.h"
#include "core/worker/protocol.h"
#include "core/worker/request.h"

/// ONNX trusts its input: a stride of zero can make it divide by zero. So all of it that looks into a model
/// runs in a worker, core/onnx_worker. This is what the two sides agree on.
namespace opscope {

/// Models and types travel as serialized messages, and lists as the protocol's parts.
enum class OnnxTask : std::uint8_t {
    /// From a text to a model.
    ParseOnnxText,
    ParseProtobufText,
    ParseJson,
    /// From an InferenceQuestion to InferenceFindings. The trail gets a step for each node, and the list of
    /// the types found so far.
    InferShapes,
    /// From a model to a list of the checker's complaints: the first, the first that is not about an operator
    /// without a schema, or all.
    FindFirstComplaint,
    FindFirstComplaintPastUnknownOperators,
    FindAllComplaints,
    /// From a model of one node, whose outputs are named by their slots, to a list with a TypeProto for each
    /// output. These run the checker, inference, or both.
    CheckNode,
    InferNode,
    CheckAndInferNode,
};

struct InferenceQuestion {
    /// Its graphs and values are named by their indices.
    std::string_view model;
    /// By value index, the graph in which the value's type is to be looked for; noIndex if it is not wanted.
    std::vector<std::uint32_t> graphOfValue;
    /// The steps at which ONNX has crashed before. Their nodes are passed over.
    std::vector<std::uint64_t> fatalSteps;

    std::string encode() const;
    static InferenceQuestion decode(std::string_view bytes);
};

struct InferenceFindings {
    /// A list of ValueInfoProtos.
    std::string types;
    /// A list of sentences.
    std::string warnings;
    /// If ONNX gave up on the model, its reason.
    std::optional<std::string> whyGivenUp;
    /// Whether ONNX may have dropped a type that it inferred, for a stored one that contradicts it.
    bool mayHaveDroppedType = false;

    std::string encode() const;
    static InferenceFindings decode(std::string_view bytes);
};

/// The index that a value or graph of an InferenceQuestion is named by; noIndex for any other name.
std::uint32_t indexInName(std::string_view name);

const WorkerProgram& onnxWorker();

/// The request's limit on memory is raised by what it takes to parse its bytes.
WorkerReply askOnnx(OnnxTask task, WorkerRequest request, const Control& control = {});

} // namespace opscope
