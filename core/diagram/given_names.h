#pragma once

#include "core/diagram/diagram.h"
#include "core/diagram/style.h"

namespace opscope {

/// What stands in place of the model's names: the user's, and in the clean style x and y for the other values
/// at the boundary.
std::map<Item, std::string> givenNamesIn(const Diagram& diagram, const Outline& outline,
                                         const RetouchesPtr& retouches, const Style& style);

} // namespace opscope
