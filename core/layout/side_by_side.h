#pragma once

#include "core/layout/level.h"

namespace opscope {

/// Finds like branches from one source that are read one after another, as experts are by a running sum.
/// Gives pairs of an item and the rank that it needs for such branches to stand side by side. The items must
/// stand as low as they can, and `order` must have producers first.
std::vector<std::pair<std::uint32_t, std::uint32_t>> ranksSideBySide(const Level& level,
                                                                     std::span<const std::uint32_t> order);

} // namespace opscope
