#pragma once

#include "core/blocks/repeats.h"

namespace opscope {

/// The text of a query that has each instance as a match, and as few other matches as it can. There is none
/// for a block that is too large to spell, or whose query would take too many steps.
Result<std::optional<std::string>> queryForRepeat(const Model& model, const Repeat& repeat,
                                                  const Control& control = {});

} // namespace opscope
