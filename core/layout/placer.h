#pragma once

#include "core/layout/dot_request.h"

namespace opscope {

/// Whether dot arranges a request quickly and well. It follows from the request alone, so that a picture does
/// not depend on the machine or its load.
bool suitsDot(const DotRequest& request);

/// Answers a request within this process, in nearly linear time.
DotReply placeWithoutDot(const DotRequest& request);

} // namespace opscope
