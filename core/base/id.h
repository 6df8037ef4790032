#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace opscope {

constexpr std::uint32_t noIndex = std::numeric_limits<std::uint32_t>::max();

/// An index into one of a model's arrays. `Tag` keeps the arrays apart; the default id names nothing.
template <typename Tag>
struct Id {
    std::uint32_t index = noIndex;

    constexpr Id() = default;
    constexpr explicit Id(std::size_t place) : index(static_cast<std::uint32_t>(place)) {}

    constexpr explicit operator bool() const { return index != noIndex; }
    friend constexpr auto operator<=>(Id, Id) = default;
};

/// The index that the next element appended to `container` gets.
template <typename Container>
std::uint32_t nextIndex(const Container& container) {
    return static_cast<std::uint32_t>(container.size());
}

} // namespace opscope
