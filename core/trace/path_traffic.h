#pragma once

#include "core/match/walk.h"

namespace opscope {

/// By node index: how many paths have that node. Exact up to 2⁶⁴, and beyond that rounded. Empty if bounds on
/// length make for too many states.
std::vector<long double> pathsThrough(const Walk& walk);

} // namespace opscope
