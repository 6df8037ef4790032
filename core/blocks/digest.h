#pragma once

#include <cstdint>

namespace opscope {

/// A hash of `digest` followed by `next`. Sums of such hashes serve for lists whose order does not matter.
constexpr std::uint64_t folded(std::uint64_t digest, std::uint64_t next) {
    const std::uint64_t product = (digest * 0x9e3779b97f4a7c15U + next + 1) * 0xd6e8feb86659fd93U;
    return product ^ (product >> 32U);
}

} // namespace opscope
