// opscope-onnx, the worker that makes all calls into ONNX that may crash.

#include "core/onnx/signatures.h"
#include "core/onnx/worker_tasks.h"
#include "core/onnx_worker/checking.h"
#include "core/onnx_worker/converting.h"
#include "core/onnx_worker/single_node.h"
#include "core/onnx_worker/text_parsers.h"
#include "core/worker/serving.h"

namespace opscope {
namespace {

Result<std::string> doTask(std::uint32_t number, std::string_view request) {
    switch (const auto task = static_cast<OnnxTask>(number)) {
    case OnnxTask::ParseOnnxText: return parseOnnxText(std::string(request));
    case OnnxTask::ParseProtobufText: return parseProtobufText(std::string(request));
    case OnnxTask::ParseJson: return parseJson(std::string(request));
    case OnnxTask::FindFirstComplaint:
    case OnnxTask::FindFirstComplaintPastUnknownOperators:
    case OnnxTask::FindAllComplaints: return checkModel(task, request);
    case OnnxTask::CheckNode:
    case OnnxTask::InferNode:
    case OnnxTask::CheckAndInferNode: return examineSingleNode(task, request);
    case OnnxTask::ConvertOpset: return convertModel(request);
    }
    return failure("the worker has no such task");
}

} // namespace
} // namespace opscope

int main() {
    return opscope::serveRequests(opscope::onnxWorker(), opscope::doTask, opscope::buildSchemaRegistry);
}
