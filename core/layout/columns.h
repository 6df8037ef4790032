#pragma once

#include "core/layout/geometry.h"

namespace opscope {

/// Cuts a picture that is too long for the page between its boxes, and sets the pieces side by side, as
/// narrow as they can be. A wire that is cut leads on from the foot of its column to the top of the next. A
/// frame is never cut, so a column may be longer than the page. Gives the most wires that one cut goes
/// through.
std::size_t wrapIntoColumns(Geometry& geometry, Flow flow, Extent page);

} // namespace opscope
