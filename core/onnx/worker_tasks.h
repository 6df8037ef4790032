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
    /// From a list of a model and a version in decimal to the model at that opset.
    ConvertOpset,
};

const WorkerProgram& onnxWorker();

/// The request's limit on memory is raised by what it takes to parse its bytes.
WorkerReply askOnnx(OnnxTask task, WorkerRequest request, const Control& control = {});

} // namespace opscope
