#pragma once

#include "core/match/walk.h"

namespace opscope {

/// Runs of neighbours through `node` that would be paths of the walk if a few of its conditions were wider.
std::vector<Path> routesThrough(const Model& model, const WalkRules& rules, NodeId node);

} // namespace opscope
