#pragma once

#include "core/base/result.h"
#include "core/worker/protocol.h"

#include <functional>

namespace opscope {

/// Answers one request. An error or an exception is the verdict that the request is invalid.
using WorkerFunction = std::function<Result<std::string>(std::uint32_t task, std::string_view request)>;

/// All of a worker's main: answers requests until the parent is gone, and gives the exit status. `warmUp` is
/// done before the first request is read.
int serveRequests(const WorkerProgram& program, const WorkerFunction& function,
                  const std::function<void()>& warmUp = {});

} // namespace opscope
