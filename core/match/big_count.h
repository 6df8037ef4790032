#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace opscope {

/// A count of paths or a path's number, which may have thousands of digits. It wraps Boost.Multiprecision,
/// whose headers take seconds to compile.
class BigCount {
public:
    // NOLINTNEXTLINE(google-explicit-constructor): small counts are written as numbers
    BigCount(std::uint64_t value = 0);

    /// Decimal digits, which commas, spaces or underscores may group.
    static std::optional<BigCount> parse(std::string_view text);

    std::string digits() const;
    /// "1,203" in full up to 15 digits, beyond that "3.75 × 10^299" with a raised exponent.
    std::string brief() const;
    /// The count, or `most` if that is smaller.
    std::uint64_t atMost(std::uint64_t most) const;

    BigCount operator+(const BigCount& other) const;
    /// Never below zero.
    BigCount operator-(const BigCount& other) const;
    std::uint64_t operator%(std::uint64_t divisor) const;
    std::strong_ordering operator<=>(const BigCount& other) const;
    bool operator==(const BigCount& other) const { return std::is_eq(*this <=> other); }

    /// Defined in big_integer.h.
    struct Integer;
    explicit BigCount(Integer value);
    const Integer& integer() const { return *integer_; }

private:
    std::shared_ptr<const Integer> integer_;
};

} // namespace opscope
