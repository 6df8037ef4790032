#pragma once

#include "core/edit/edit.h"

namespace opscope {

/// The model with the targets that its Reshapes and Resizes need at the sizes of `sized`, which is a copy of
/// it. Its inputs stay as they are. An error names a node that works only at the old sizes.
Result<Edited> withMendedTargets(const ModelPtr& model, const Model& sized, const Control& control);

} // namespace opscope
