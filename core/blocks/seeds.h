#pragma once

#include "core/blocks/bare_graph.h"

namespace opscope {

/// Two or more vertices that may hold the same place in the instances of a block, in rising order.
using Seed = std::vector<Vertex>;

/// Splits each group by label and by the colour of `radius`. The parts of one vertex are left out, and the
/// others come smallest first, since an outer block has fewer instances than the blocks in it.
std::vector<Seed> splitByColour(const BareGraph& graph, const std::vector<Seed>& groups, std::size_t radius);

/// The same for the same vertices, in any order.
std::uint64_t fingerprintOf(std::span<const Vertex> vertices);

} // namespace opscope
