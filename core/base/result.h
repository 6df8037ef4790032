#pragma once

#include <tl/expected.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace opscope {

/// Byte offsets into a text; `end` is one past the last.
struct TextRange {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const TextRange&) const = default;
};

/// Both count from 1, and the column in characters.
struct TextPlace {
    std::size_t line = 0;
    std::size_t column = 0;
};

/// A sentence for the user and, where it is about a query, the place in its text.
struct Diagnostic {
    std::string message;
    std::optional<TextRange> range;
};

struct Error : Diagnostic {
    /// Unanswered stays within the library: a worker gave no verdict, and may give one next time.
    /// Unmeasured: a query reads a measurement that has not been made.
    enum class Kind : std::uint8_t { Failed, Cancelled, Unanswered, Unmeasured };
    Kind kind = Kind::Failed;
    /// The place in a query that the message names, once describedFailure() has spelled it out.
    std::optional<TextPlace> place = std::nullopt;
};

template <typename T>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> failure(std::string message, std::optional<TextRange> range = {}) {
    return tl::unexpected(Error{{std::move(message), range}, Error::Kind::Failed});
}

inline tl::unexpected<Error> cancelled() {
    return tl::unexpected(Error{{"cancelled", {}}, Error::Kind::Cancelled});
}

/// Passes on the error of a result of another type.
template <typename T>
tl::unexpected<Error> errorOf(const Result<T>& result) {
    return tl::unexpected(result.error());
}

/// Puts `start` before a failure's message. Errors of the other kinds stay as they are.
template <typename Outcome>
Outcome prefixed(std::string_view start, Outcome result) {
    if (!result && result.error().kind == Error::Kind::Failed)
        result.error().message.insert(0, start);
    return result;
}

} // namespace opscope
