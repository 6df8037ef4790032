#pragma once

#include "core/diagram/outline.h"

namespace opscope {

/// What a model does between its modules or blocks, such as building a mask or filtering boxes, would crowd
/// them out of the picture. This gives each long stretch of it a group.
void gatherLooseOperators(const Model& model, Outline& outline);

/// Gathers neighbours in `root` into groups of the kind Stretch, until no group has many boxes when it is
/// open in an overview, and the outermost has `mostAtTop` at most.
Outline withStretches(const Model& model, GroupId root, const Outline& before, std::size_t mostAtTop);

} // namespace opscope
