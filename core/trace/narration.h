#pragma once

#include "core/query/pattern.h"

namespace opscope {

/// What a piece of a pattern asks of its value, without its inputs: "Add", "a constant".
std::string wantedBy(const Pattern& piece);

} // namespace opscope
