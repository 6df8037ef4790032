#pragma once

#include <cstddef>
#include <cstdint>

namespace opscope {

/// A colour by its meaning. Each theme says what it looks like.
enum class Ink : std::uint8_t {
    None,
    Start,
    /// Also all that matches without a role.
    Relay,
    End,
    Fault,
    /// The first of the palette, for labels, pinned queries and other things that only have to differ.
    Palette,
};

constexpr std::size_t paletteSize = 8;
constexpr std::size_t inkCount = static_cast<std::size_t>(Ink::Palette) + paletteSize;

constexpr Ink paletteInk(std::size_t place) {
    return static_cast<Ink>(static_cast<std::size_t>(Ink::Palette) + place % paletteSize);
}

} // namespace opscope
