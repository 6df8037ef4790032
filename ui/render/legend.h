#pragma once

#include "ui/render/page.h"

namespace opscope {

/// What the colours of `answer` mean; without one that matches, those of the operators in the scene.
std::vector<LegendEntry> legendOf(const Scene& scene, const Answer* answer, const Theme& theme);

std::vector<LegendEntry> shadingLegend(const Shading& shading, const Theme& theme);

std::vector<LegendEntry> traceLegend(const Theme& theme);

} // namespace opscope
