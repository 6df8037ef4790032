#pragma once

#include "core/diagram/outline.h"

namespace opscope {

/// Marks the groups of one graph that have the same operators, attributes, wiring and weight shapes. Names
/// and the values of weights do not count. Whole descriptions are compared, not hashes of them.
void markTwins(const Model& model, Outline& outline);

} // namespace opscope
