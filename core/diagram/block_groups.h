#pragma once

#include "core/base/control.h"
#include "core/diagram/outline.h"

namespace opscope {

/// `outline` with a group for each block that can have one. A block takes in the constants and the shape
/// arithmetic that only it reads. Of two that overlap the larger wins, unless it holds the other. One that
/// would make a cycle as a box is left out, as are all that remain once this is stopped.
Outline withBlocks(const Model& model, Outline outline, std::span<const Block> blocks,
                   const Control& control = {});

} // namespace opscope
