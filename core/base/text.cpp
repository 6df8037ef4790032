#include "core/base/text.h"

#include <boost/nowide/utf/utf.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace opscope {
namespace {

namespace utf = boost::nowide::utf;

bool isControl(utf::code_point point) {
    return point < 0x20 || (point >= 0x7f && point < 0xa0) || point == 0x2028 || point == 0x2029 ||
           point == 0xfffe || point == 0xffff;
}

std::string escaped(std::string_view bytes, bool controlsToo) {
    std::string text;
    text.reserve(bytes.size());
    const char* const end = bytes.data() + bytes.size();
    for (const char* at = bytes.data(); at != end;) {
        const char* next = at;
        const utf::code_point point = utf::utf_traits<char>::decode(next, end);
        if (point == utf::illegal || point == utf::incomplete || (controlsToo && isControl(point))) {
            text += *at == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<unsigned char>(*at));
            next = at + 1;
        } else {
            text.append(at, next);
        }
        at = next;
    }
    return text;
}

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replaced = diagonal + (lower(letter) == lower(to[column - 1]) ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U;
}

std::size_t characterCount(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter));
}

/// Source text as it is echoed under a message. A tab becomes one space so that the carets line up.
std::string echoed(std::string_view source) {
    std::string text(source);
    std::ranges::replace(text, '\t', ' ');
    return printable(text);
}

} // namespace

std::string validUtf8(std::string_view bytes) {
    return escaped(bytes, false);
}

std::string printable(std::string_view bytes) {
    return escaped(bytes, true);
}

std::string asciiLower(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lower);
    return result;
}

bool equalIgnoringCase(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right, {}, lower, lower);
}

std::string_view trimmed(std::string_view text) {
    constexpr auto spaces =
        std::to_array<std::string_view>({" ", "\t", "\r", "\n", "\u00a0", "\u2007", "\u202f"});
    for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
        for (const std::string_view space : spaces) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

std::string_view nearestName(std::string_view word, std::span<const std::string> candidates) {
    constexpr std::size_t longestCompared = 64;
    std::string_view nearest;
    std::size_t fewest = std::string_view::npos;
    for (const std::string_view candidate : candidates) {
        const std::size_t edits =
            editDistance(word.substr(0, longestCompared), candidate.substr(0, longestCompared));
        // An abbreviation such as BatchNorm is nearer to what it abbreviates than its missing letters say.
        const bool abbreviates =
            edits > 0 && word.size() >= 4 && equalIgnoringCase(word, candidate.substr(0, word.size()));
        const std::size_t cost = abbreviates ? longestCompared + edits : edits * longestCompared;
        if (cost < fewest) {
            fewest = cost;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string naturalSortKey(std::string_view text) {
    constexpr std::string_view digits = "0123456789";
    constexpr std::size_t width = 20;
    std::string key;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t run = std::min(rest.find_first_not_of(digits), rest.size());
        const std::size_t size = run > 0 ? run : std::min(rest.find_first_of(digits), rest.size());
        key.append(run > 0 ? width - std::min(run, width) : 0, '0').append(rest.substr(0, size));
        rest.remove_prefix(size);
    }
    return asciiLower(key);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", groupedDigits(count), noun, count == 1 ? "" : "s");
}

std::string groupedDigits(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string groupedDigits(std::string_view digits) {
    std::string text;
    for (std::size_t place = 0; place < digits.size(); ++place) {
        if (place > 0 && (digits.size() - place) % 3 == 0)
            text += ',';
        text += digits[place];
    }
    return text;
}

namespace {

TextPlace placeAfter(std::string_view before) {
    return {static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
            characterCount(before.substr(before.rfind('\n') + 1)) + 1};
}

} // namespace

tl::unexpected<Error> describedFailure(const Diagnostic& diagnostic, std::string_view source) {
    tl::unexpected<Error> described = failure(describe(diagnostic, source));
    if (diagnostic.range)
        described.value().place = placeAfter(source.substr(0, diagnostic.range->begin));
    return described;
}

std::string describe(const Diagnostic& diagnostic, std::string_view source) {
    if (!diagnostic.range)
        return diagnostic.message;
    const std::size_t begin = std::min(diagnostic.range->begin, source.size());
    const std::string_view before = source.substr(0, begin);
    const std::string_view left = before.substr(before.rfind('\n') + 1);
    const std::string_view right = source.substr(begin, source.find_first_of("\r\n", begin) - begin);

    constexpr std::size_t context = 100;
    std::string_view shownLeft = left.substr(left.size() - std::min(left.size(), context));
    while (!shownLeft.empty() && !startsCharacter(shownLeft.front()))
        shownLeft.remove_prefix(1);
    std::size_t rightSize = std::min(right.size(), context);
    while (rightSize < right.size() && !startsCharacter(right[rightSize]))
        ++rightSize;
    const std::string_view shownRight = right.substr(0, rightSize);
    const std::size_t carets = characterCount(echoed(shownRight.substr(0, diagnostic.range->end - begin)));

    const TextPlace place = placeAfter(before);
    return fmt::format("line {}, column {}: {}\n    {}{}\n    {}{}", place.line, place.column,
                       diagnostic.message, echoed(shownLeft), echoed(shownRight),
                       std::string(characterCount(echoed(shownLeft)), ' '),
                       std::string(std::max<std::size_t>(carets, 1), '^'));
}

} // namespace opscope
