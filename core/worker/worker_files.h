#pragma once

#include "core/base/result.h"
#include "core/worker/protocol.h"

namespace opscope {

/// Where the program's file is looked for, in order.
std::vector<std::filesystem::path> placesOf(const WorkerProgram& program);

/// The first of them that exists. The error lists them all.
Result<std::filesystem::path> findWorkerFile(const WorkerProgram& program);

} // namespace opscope
