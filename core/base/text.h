#pragma once

#include "core/base/result.h"

#include <span>
#include <string>
#include <string_view>

namespace opscope {

/// `bytes` as valid UTF-8: a byte that is not part of a character becomes `\xNN`.
std::string validUtf8(std::string_view bytes);

/// As validUtf8, with control characters escaped too, so that it is safe on one line, in a terminal and in
/// XML.
std::string printable(std::string_view bytes);

std::string asciiLower(std::string_view text);
bool equalIgnoringCase(std::string_view left, std::string_view right);
/// Without the white space at its ends, no-break spaces included.
std::string_view trimmed(std::string_view text);

/// The candidate that takes the fewest edits to reach from `word`, whatever the letter case.
std::string_view nearestName(std::string_view word, std::span<const std::string> candidates);

/// Comparing these orders texts whatever their letter case, and puts "layers.2" before "layers.10".
std::string naturalSortKey(std::string_view text);

/// "1 node", "18,050 nodes".
std::string counted(std::size_t count, std::string_view noun);

/// A decimal number with commas between the thousands.
std::string groupedDigits(std::string_view digits);
std::string groupedDigits(std::uint64_t number);

/// The message; with a range also its line and column in `source`, that line, and carets under the place.
std::string describe(const Diagnostic& diagnostic, std::string_view source);
/// With that as its message.
tl::unexpected<Error> describedFailure(const Diagnostic& diagnostic, std::string_view source);

} // namespace opscope
