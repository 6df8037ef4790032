#pragma once

#include "core/diagram/outline.h"

namespace opscope {

/// Marks the groups of one graph that have the same operators, attributes, wiring and weight shapes. Names,
/// the values of weights and shape arithmetic, which exporters share between layers, do not count. Whole
/// descriptions are compared, not hashes of them. Then it joins twins into runs.
void markTwins(const Model& model, Outline& outline);

} // namespace opscope
