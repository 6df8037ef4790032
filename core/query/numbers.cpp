#include "core/query/numbers.h"

#include "core/query/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

constexpr int mostExactDigits = 2;

/// Clamped, since numbers of very few digits are all exact, and digits beyond a double's add nothing.
int significantDigits(std::string_view spelling) {
    spelling = spelling.substr(0, spelling.find_first_of("eE"));
    spelling.remove_prefix(std::min(spelling.find_first_of("123456789"), spelling.size()));
    const auto count =
        std::ranges::count_if(spelling, [](char letter) { return letter >= '0' && letter <= '9'; });
    return static_cast<int>(
        std::clamp<std::ptrdiff_t>(count, mostExactDigits, std::numeric_limits<double>::max_digits10));
}

} // namespace

void noteDigits(Pattern& number, std::string_view spelling) {
    const int written = significantDigits(spelling);
    const bool isUsual = !std::holds_alternative<double>(number.number) ||
                         written == significantDigits(printLiteral(number.number));
    number.digits = isUsual ? 0 : written;
}

double toleranceOf(const Pattern& number) {
    const auto* real = std::get_if<double>(&number.number);
    const int digits = number.digits > 0 ? number.digits : significantDigits(printLiteral(number.number));
    if (real == nullptr || digits <= mostExactDigits)
        return 0;
    return std::pow(10.0, std::floor(std::log10(std::abs(*real))) + 1 - digits) / 2;
}

std::string printNumber(const Pattern& number) {
    const auto* real = std::get_if<double>(&number.number);
    return real == nullptr || number.digits == 0 ? printLiteral(number.number)
                                                 : fmt::format("{:#.{}g}", *real, number.digits);
}

} // namespace opscope
