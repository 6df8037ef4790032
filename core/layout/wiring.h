#pragma once

#include "core/layout/placed_level.h"

namespace opscope {

/// The outermost wires that draw an arc: one on its source's tree, and one on the tree that it merges into.
struct ArcWires {
    std::uint32_t leaving = noIndex;
    std::uint32_t merging = noIndex;
};

/// Adds the wires of one level, whose origin lies at `origin`, to `geometry`. The answer is by arc.
std::vector<ArcWires> runWires(const Sketch& sketch, const PlacedLevel& placed,
                               std::span<const PlacedLevel> all, Point origin, Geometry& geometry);

} // namespace opscope
