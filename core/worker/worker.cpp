#include "core/worker/worker.h"

#include "core/base/text.h"
#include "core/worker/worker_files.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

namespace opscope {
namespace {

using Kind = WorkerFault::Kind;
using Connection = host::ChildProcess::Connection;

constexpr std::chrono::milliseconds longestPause(20);

tl::unexpected<WorkerFault> faultOf(Kind kind, std::string_view subject, std::string_view what) {
    return tl::unexpected(WorkerFault{kind, fmt::format("{} {}", subject, what)});
}

/// Measures how long a request has taken.
class Stopwatch {
public:
    /// Adding up short pauses leaves out the time in which the program was suspended.
    std::chrono::nanoseconds look() {
        const Clock::time_point before = std::exchange(lastLook_, Clock::now());
        return length_ += std::min<std::chrono::nanoseconds>(lastLook_ - before, longestPause);
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point lastLook_ = Clock::now();
    std::chrono::nanoseconds length_{};
};

} // namespace

Result<Worker> Worker::start(const WorkerProgram& program) {
    const Result<std::filesystem::path> file = findWorkerFile(program);
    if (!file)
        return errorOf(file);
    auto process = host::ChildProcess::start(*file);
    if (!process)
        return failure(fmt::format("the worker {} could not be started: {}", printable(file->string()),
                                   process.error().message));
    return Worker(std::move(*process), *file, greetingOf(program));
}

WorkerReply Worker::ask(const WorkerRequest& request, const Control& control) {
    const RequestHeader header{request.bytes.size(), request.limits.memory, request.task};
    std::string_view unsentHeader = headerBytes(header);
    std::string_view unsentBytes = request.bytes;
    std::string received;
    for (Stopwatch stopwatch;;) {
        if (request.whileWaiting)
            request.whileWaiting();
        if (control.stopped())
            return tl::unexpected(WorkerFault{Kind::Cancelled, {}});
        if (stopwatch.look() > request.limits.time)
            return faultOf(Kind::TimedOut, request.subject, "did not finish");
        const Connection connection =
            process_->exchange(unsentHeader.empty() ? unsentBytes : unsentHeader, received, longestPause);
        if (std::optional<WorkerReply> reply = takeReply(received, request.subject)) {
            // What it has printed so far says nothing about a later end.
            process_->takeErrorText();
            return std::move(*reply);
        }
        if (connection != Connection::Open) {
            missedRequest_ = connection == Connection::ClosedUnread;
            return tl::unexpected(explainEnd(request.subject));
        }
    }
}

std::optional<WorkerFault> Worker::takeGreeting(std::string& received) {
    constexpr std::size_t longest = 200;
    const std::size_t end = received.find('\n');
    if (end == std::string::npos && received.size() <= longest)
        return std::nullopt;
    const std::string greeting = received.substr(0, std::min(end, longest));
    if (greeting == awaitedGreeting_) {
        received.erase(0, end + 1);
        awaitedGreeting_.clear();
        return std::nullopt;
    }
    return WorkerFault{
        Kind::Unavailable,
        printable(fmt::format("the worker {} {}: it says '{}', and '{}' is needed", file_.string(),
                              greeting.starts_with(greetingStart) ? "is of another version"
                                                                  : "gave an answer that cannot be read",
                              greeting, awaitedGreeting_))};
}

std::optional<WorkerReply> Worker::takeReply(std::string& received, std::string_view subject) {
    if (!awaitedGreeting_.empty()) {
        if (std::optional<WorkerFault> refusal = takeGreeting(received))
            return tl::unexpected(std::move(*refusal));
    }
    ReplyHeader header;
    if (!awaitedGreeting_.empty() || received.size() < sizeof header)
        return std::nullopt;
    std::memcpy(&header, received.data(), sizeof header);
    if (header.verdict > ReplyHeader::Verdict::OutOfMemory || received.size() - sizeof header > header.size)
        return faultOf(Kind::Crashed, subject, "gave an answer that cannot be read");
    if (received.size() - sizeof header < header.size)
        return std::nullopt;
    if (header.verdict == ReplyHeader::Verdict::OutOfMemory)
        return faultOf(Kind::OutOfMemory, subject, "ran out of memory");
    received.erase(0, sizeof header);
    if (header.verdict == ReplyHeader::Verdict::Invalid)
        return tl::unexpected(WorkerFault{Kind::Invalid, std::move(received)});
    return WorkerReply(std::move(received));
}

WorkerFault Worker::explainEnd(std::string_view subject) {
    const int signal = process_->stop();
    std::string said = printable(trimmed(process_->takeErrorText()));
    if (!said.empty())
        said.insert(0, ": ");
    if (!awaitedGreeting_.empty())
        return {Kind::Unavailable,
                fmt::format("{} stopped unexpectedly{}; {} does not start, or is of another version", subject,
                            said, printable(file_.string()))};
    if (signal == SIGKILL || signal == SIGTERM)
        return {Kind::Killed, fmt::format("{} was killed{}", subject, said)};
    return {Kind::Crashed, fmt::format("{} crashed{}{}", subject,
                                       signal != 0 ? fmt::format(" ({})", strsignal(signal)) : "", said)};
}

} // namespace opscope
