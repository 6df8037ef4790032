#pragma once

#include "core/blocks/repeats.h"
#include "core/diagram/outline.h"

namespace opscope {

/// Makes groups of the repeated blocks that the modules do not tell of, where they cut through no module.
/// Gives the instances of outermost repeats that are left without a group.
std::vector<Block> addRepeatGroups(const Model& model, std::span<const Repeat> repeats, Outline& outline);

} // namespace opscope
