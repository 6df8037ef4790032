#pragma once

#include "core/layout/level.h"

namespace opscope {

/// Stubs the arcs that would cost more to follow than they tell: those that lead back, very long ones, those
/// of a value such as a mask, which many far-flung items read, and a crowd that enters one frame. Many long
/// arcs into one box are gathered instead.
void stubOrGatherArcs(Level& level);

} // namespace opscope
