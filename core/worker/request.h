#pragma once

#include "core/base/result.h"

#include <chrono>
#include <functional>
#include <string_view>

namespace opscope {

struct WorkerLimits {
    /// Time in which the program was suspended is left out.
    std::chrono::milliseconds time = std::chrono::seconds(10);
    /// How many bytes the worker may grow by.
    std::uint64_t memory = std::uint64_t{2} << 30U;
};

struct WorkerRequest {
    /// Starts the messages, as in "ONNX's checker crashed".
    std::string_view subject;
    /// Which of its tasks the worker is to do, if it has several.
    std::uint32_t task = 0;
    std::string_view bytes;
    WorkerLimits limits;
    /// If set, it is called at the start and then many times a second.
    std::function<void()> whileWaiting;
};

/// Why a request got no answer.
struct WorkerFault {
    enum class Kind : std::uint8_t {
        /// The worker's verdict on the request. No other kind may be remembered.
        Invalid,
        Crashed,
        TimedOut,
        OutOfMemory,
        /// From outside, as when the system is short of memory.
        Killed,
        /// The program is missing, does not start, or is of another version.
        Unavailable,
        Cancelled,
    };

    Kind kind = Kind::Invalid;
    std::string message;

    /// Failed if the request is invalid, and Unanswered if there is no verdict.
    Error asError() const {
        if (kind == Kind::Cancelled)
            return cancelled().value();
        return {{message, {}}, kind == Kind::Invalid ? Error::Kind::Failed : Error::Kind::Unanswered};
    }
};

using WorkerReply = tl::expected<std::string, WorkerFault>;

} // namespace opscope
