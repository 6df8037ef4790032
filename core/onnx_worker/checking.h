#pragma once

#include "core/onnx/worker_tasks.h"

namespace opscope {

/// Does one of the tasks that find complaints.
Result<std::string> checkModel(OnnxTask task, std::string_view structure);

} // namespace opscope
