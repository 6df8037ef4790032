#pragma once

#include "core/layout/lattice.h"

namespace opscope {

/// Takes the kinks out of long wires, such as dot leaves at seams. Only waypoints
/// move, and only into free room between their neighbours. A NaN centre is not placed yet.
void straightenBuses(const Lattice& lattice, std::span<const double> breadths, std::vector<double>& centres);

} // namespace opscope
