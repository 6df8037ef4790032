#pragma once

#include "core/blocks/convexity.h"
#include "core/blocks/lockstep.h"

namespace opscope {

/// A chain of instances can be cut anywhere in its period, as far as its two ends allow. This moves the cut
/// downstream, to the last place where the fewest data values cross.
void slideToNaturalBoundary(Worktable& table, Lockstep& lockstep, ConvexTrimmer& trimmer, Effort& effort);

} // namespace opscope
