#pragma once

#include "core/layout/placed_level.h"

namespace opscope {

/// Nests the settled levels in each other, runs the wires, and turns the whole the way the sketch flows.
Geometry wholeGeometry(const Sketch& sketch, std::span<const PlacedLevel> levels);

} // namespace opscope
