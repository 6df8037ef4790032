#pragma once

#include "core/explain/inquiry.h"

namespace opscope {

/// Runs each group's fix, and notes which members it admits. One that admits none is taken away.
void checkFixes(const Inquiry& inquiry, std::vector<MissGroup>& groups);

} // namespace opscope
