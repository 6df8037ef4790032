#pragma once

#include "core/layout/level.h"

namespace opscope {

/// Puts each item just above its first reader, so that what travels far is a value with many uses, drawn
/// once. Only like branches stand higher, side by side. Arcs that close a cycle are marked as leading back.
void assignRanks(Level& level);

/// Sets many unconnected parts, such as matches shown alone, in rows instead of all side by side.
void wrapIntoRows(Level& level);

/// Marks the way to draw straight: the heaviest path, with its residual connections taken as short cuts.
void markSpine(Level& level);

} // namespace opscope
