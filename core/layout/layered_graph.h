#pragma once

#include "core/base/adjacency.h"

namespace opscope {

/// A DotRequest as the placer walks it.
struct LayeredGraph {
    /// What a weight of 1 in the request becomes, so that the edges of a fan can weigh less.
    static constexpr std::int64_t unitWeight = 4096;

    /// An edge, seen from one of its ends.
    struct Tie {
        std::uint32_t other = 0;
        std::int64_t weight = 0;
        /// It is one of a wide fan. Such a fan is drawn as a rail, which other wires cross at no cost.
        bool isLoose = false;
    };

    /// By rank: its vertices from left to right.
    using Order = std::vector<std::vector<std::uint32_t>>;

    std::uint32_t rankCount = 0;
    /// By vertex.
    std::vector<int> widths;
    std::vector<std::uint32_t> ranks;
    Adjacency<Tie> above;
    Adjacency<Tie> below;
};

} // namespace opscope
