#pragma once

#include "core/base/id.h"

#include <map>
#include <span>
#include <vector>

namespace opscope {

/// A wire's way across the gap below a rank.
struct Hop {
    std::uint32_t rank = 0;
    /// noIndex on a collector.
    std::uint32_t bus = noIndex;
    /// The vertex that it ends at, if wires may merge before that.
    std::uint32_t mergesAt = noIndex;
    double from = 0;
    double to = 0;
};

/// Curves that swing far lie so flat and close that they cannot be told apart. Such hops run along a rail
/// instead: a line straight across the gap, which a fan shares. Rails that would overlap take different
/// tracks.
struct Rails {
    struct Gap {
        std::uint32_t trackCount = 0;
        /// The farthest that a hop without a rail goes sideways.
        double swing = 0;
    };

    Rails() = default;
    /// The hops of one bus in one gap must follow each other.
    Rails(std::span<const Hop> hops, std::uint32_t rankCount);

    /// By rank.
    std::vector<Gap> gaps;
    /// The tracks of the rails on which a bus spreads, by bus and rank.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> spreading;
    /// Those of the rails on which the other hops into a vertex merge, by vertex.
    std::map<std::uint32_t, std::uint32_t> merging;
};

} // namespace opscope
