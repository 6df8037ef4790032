#include "core/base/text.h"
#include "core/match/big_integer.h"

#include <array>

namespace opscope {

BigCount::BigCount(std::uint64_t value) : BigCount(Integer{value}) {}

BigCount::BigCount(Integer value) : integer_(std::make_shared<const Integer>(std::move(value))) {}

std::optional<BigCount> BigCount::parse(std::string_view text) {
    std::string digits(text);
    std::erase_if(digits, [](char letter) { return letter == ',' || letter == ' ' || letter == '_'; });
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
        return std::nullopt;
    // Boost reads a leading zero as octal.
    digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
    return BigCount(Integer{BigInteger(digits)});
}

std::string BigCount::digits() const {
    return integer_->value.str();
}

std::string BigCount::brief() const {
    constexpr std::size_t mostDigits = 15;
    const std::string all = digits();
    if (all.size() <= mostDigits)
        return groupedDigits(all);
    constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = all.substr(0, 1) + "." + all.substr(1, 2) + " × 10";
    for (const char digit : std::to_string(all.size() - 1))
        text += raised[static_cast<std::size_t>(digit - '0')];
    return text;
}

std::uint64_t BigCount::atMost(std::uint64_t most) const {
    return integer_->value < most ? integer_->value.convert_to<std::uint64_t>() : most;
}

BigCount BigCount::operator+(const BigCount& other) const {
    return BigCount(Integer{integer_->value + other.integer_->value});
}

BigCount BigCount::operator-(const BigCount& other) const {
    return *this < other ? BigCount() : BigCount(Integer{integer_->value - other.integer_->value});
}

std::uint64_t BigCount::operator%(std::uint64_t divisor) const {
    return BigInteger(integer_->value % divisor).convert_to<std::uint64_t>();
}

std::strong_ordering BigCount::operator<=>(const BigCount& other) const {
    return integer_->value.compare(other.integer_->value) <=> 0;
}

} // namespace opscope
