#pragma once

#include "ui/figures/page.h"
#include "ui/render/colouring.h"

namespace opscope {

/// The keys and the shading; where there is neither, the colours of the operators in the picture.
std::vector<LegendEntry> legendOf(const Picture& picture, std::span<const LegendKey> keys,
                                  const Theme& theme);

std::vector<LegendEntry> shadingLegend(const Shading& shading, const Theme& theme);

} // namespace opscope
