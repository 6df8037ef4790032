#pragma once

#include "core/base/control.h"
#include "core/worker/protocol.h"
#include "core/worker/request.h"

/// Work that may crash, hang or take all memory is done by workers: other programs, which are started when
/// they are needed and kept for the next request. None outlives this program. Any thread may call these.
namespace opscope {

/// Of each program.
constexpr std::size_t mostIdleWorkers = 8;

/// Blocks. The request has a worker to itself, so a fault or a cancellation, which ends that worker, costs no
/// other request.
WorkerReply askWorker(const WorkerProgram& program, const WorkerRequest& request,
                      const Control& control = {});

/// Starts a worker unless one is idle, so that it gets ready meanwhile. A failure shows at the next request.
void startWorkerEarly(const WorkerProgram& program);

} // namespace opscope
