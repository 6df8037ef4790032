#pragma once

#include "ui/figures/page.h"
#include "ui/render/colouring.h"

namespace opscope {

/// An entry for each colour in a page's pictures. What has one colour, as much has in greys, shares an entry.
/// A series `keepsAllKeys`, used or not, so that its pages are alike.
std::vector<LegendEntry> legendOf(const Page& page, std::span<const LegendKey> keys,
                                  bool keepsAllKeys = false);

std::vector<LegendEntry> shadingLegend(const Shading& shading, const Theme& theme);

} // namespace opscope
