#pragma once

#include "core/base/result.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <string_view>

namespace opscope {

/// Runs a function in a copy of this process, so that its crash, hang or greed for memory is only an error.
/// The copy is made at the first call and serves the later ones: it sees memory as it was then, and what it
/// changes stays its own. It has no other threads, so the function must need no lock that one of them may
/// hold. Use an object from one thread.
class IsolatedFunction {
public:
    /// The function counts its steps, to show that it is alive and how far it has come.
    using Steps = std::atomic<std::uint64_t>;
    using Function = std::function<Result<std::string>(const std::string& request, Steps&)>;
    /// Is told the steps so far, at the start and many times a second. Returning false cancels the call.
    using Watcher = std::function<bool(std::uint64_t steps)>;

    struct Limits {
        std::chrono::milliseconds forOneStep = std::chrono::seconds(10);
        std::uint64_t bytes = std::uint64_t{2} << 30U;
        std::size_t trailBytes = 0;
    };

    /// `name` starts the messages, as in "ONNX's checker crashed".
    IsolatedFunction(std::string name, Function function, Limits limits);
    IsolatedFunction(const IsolatedFunction&) = delete;
    IsolatedFunction& operator=(const IsolatedFunction&) = delete;
    ~IsolatedFunction();

    /// What the function returns or throws, or how it ended. The error is of the kind Unanswered if the copy
    /// could not start, ran out of time or memory, or was killed. After any end the next call makes a new
    /// copy.
    Result<std::string> call(std::string_view request = {}, const Watcher& watch = {});

    /// If the last call crashed, the steps that it had counted.
    std::optional<std::uint64_t> crashedAt() const { return crashedAt_; }

    /// For the function: adds to what the caller can read even if the call never returns, if there is room.
    void addToTrail(std::string_view bytes) const;
    /// Of the last call.
    std::string_view trail() const;

private:
    /// In memory that both processes share. The trail follows it.
    struct Shared {
        Steps steps;
        std::atomic<std::size_t> trailSize;

        char* trail() { return reinterpret_cast<char*>(this + 1); }
    };

    Result<void> start();
    [[noreturn]] void serve(int socket) const;
    Result<void> awaitReply(const Watcher& watch) const;
    /// Gives the status that the process ended with.
    int stop();

    std::string name_;
    Function function_;
    Limits limits_;
    Shared* shared_ = nullptr;
    int process_ = -1;
    int socket_ = -1;
    std::optional<std::uint64_t> crashedAt_;
};

} // namespace opscope
