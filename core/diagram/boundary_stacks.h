#pragma once

#include "core/diagram/diagram.h"

namespace opscope {

/// Where there are many inputs and outputs, as with a key-value cache, makes one box of those that have the
/// same neighbours and like names.
void stackBoundary(const Model& model, Diagram& diagram);

} // namespace opscope
