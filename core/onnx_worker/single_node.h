#pragma once

#include "core/onnx/worker_tasks.h"

namespace opscope {

/// Does one of the tasks on a model of one node.
Result<std::string> examineSingleNode(OnnxTask task, std::string_view bytes);

} // namespace opscope
