#include "core/onnx/worker_tasks.h"

#include "core/onnx/version.h"
#include "core/worker/pool.h"

namespace opscope {

const WorkerProgram& onnxWorker() {
    static const WorkerProgram program{"opscope-onnx", "ONNX " + onnxVersion(), {}};
    return program;
}

WorkerReply askOnnx(OnnxTask task, WorkerRequest request, const Control& control) {
    constexpr std::uint64_t growthWhenParsed = 16;
    request.task = static_cast<std::uint32_t>(task);
    request.limits.memory += growthWhenParsed * request.bytes.size();
    return askWorker(onnxWorker(), request, control);
}

} // namespace opscope
