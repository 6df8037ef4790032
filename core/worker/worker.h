#pragma once

#include "core/base/control.h"
#include "core/platform/child_process.h"
#include "core/worker/protocol.h"
#include "core/worker/request.h"

namespace opscope {

/// One running worker, as the pool sees it. It answers one request at a time, and is killed when it goes.
class Worker {
public:
    /// Does not wait until the worker is ready.
    static Result<Worker> start(const WorkerProgram& program);

    /// After any fault but Invalid the worker is of no further use.
    WorkerReply ask(const WorkerRequest& request, const Control& control);

    /// Whether it ended without having read the last request, which is then not to blame.
    bool missedRequest() const { return missedRequest_; }

    /// In a forked copy of the program, leaves it to the original.
    void disown() { host::ChildProcess::disown(std::move(process_)); }

private:
    Worker(std::unique_ptr<host::ChildProcess> process, std::filesystem::path file, std::string greeting)
        : process_(std::move(process)), file_(std::move(file)), awaitedGreeting_(std::move(greeting)) {}

    /// Nothing as long as more is to come.
    std::optional<WorkerReply> takeReply(std::string& received, std::string_view subject);
    std::optional<WorkerFault> takeGreeting(std::string& received);
    WorkerFault explainEnd(std::string_view subject);

    std::unique_ptr<host::ChildProcess> process_;
    std::filesystem::path file_;
    /// Empty once it has come.
    std::string awaitedGreeting_;
    bool missedRequest_ = false;
};

} // namespace opscope
