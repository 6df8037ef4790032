#pragma once

#include "core/onnx/worker_tasks.h"

namespace opscope {

/// Does OnnxTask::InferShapes.
Result<std::string> inferModel(const InferenceQuestion& question, Trail& trail);

} // namespace opscope
