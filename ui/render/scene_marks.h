#pragma once

#include "ui/render/overlay.h"
#include "ui/render/theme.h"
#include "ui/render/typography.h"

namespace opscope {

constexpr double badgeHeight = 13;

struct PlacedBadge {
    QString text;
    QColor color;
    QRectF rect;
};

/// The badges of a box, clear of its arrowheads and of their labels.
std::vector<PlacedBadge> placeBadges(const Scene& scene, std::uint32_t box, const Overlay& overlay,
                                     const Theme& theme, const Typography& fonts);

} // namespace opscope
