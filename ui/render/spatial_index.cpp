#include "ui/render/spatial_index.h"

#include <algorithm>
#include <ranges>

namespace opscope {
namespace {

constexpr std::size_t fanOut = 16;

/// Unlike QRectF::intersects, this holds for the rectangle of a straight line too.
bool meet(const QRectF& a, const QRectF& b) {
    return a.left() <= b.right() && b.left() <= a.right() && a.top() <= b.bottom() && b.top() <= a.bottom();
}

} // namespace

SpatialIndex::SpatialIndex(const std::vector<QRectF>& rects, Qt::Orientation longSide) {
    for (std::uint32_t index = 0; index < rects.size(); ++index) {
        if (!rects[index].isNull())
            indices_.push_back(index);
    }
    std::ranges::stable_sort(indices_, {}, [&](std::uint32_t index) {
        return longSide == Qt::Vertical ? rects[index].y() : rects[index].x();
    });
    std::vector<QRectF>& leaves = levels_.emplace_back();
    for (const std::uint32_t index : indices_)
        leaves.push_back(rects[index]);
    while (levels_.back().size() > fanOut) {
        std::vector<QRectF> bounds((levels_.back().size() + fanOut - 1) / fanOut);
        for (std::size_t place = 0; place < levels_.back().size(); ++place)
            bounds[place / fanOut] |= levels_.back()[place];
        levels_.push_back(std::move(bounds));
    }
}

std::vector<std::uint32_t> SpatialIndex::within(const QRectF& area) const {
    std::vector<std::uint32_t> found{0};
    for (const std::vector<QRectF>& level : std::views::reverse(levels_)) {
        std::vector<std::uint32_t> below;
        for (const std::size_t parent : found) {
            for (std::size_t place = parent * fanOut; place < std::min((parent + 1) * fanOut, level.size());
                 ++place) {
                if (meet(level[place], area))
                    below.push_back(static_cast<std::uint32_t>(place));
            }
        }
        found = std::move(below);
    }
    if (levels_.empty())
        return {};
    for (std::uint32_t& place : found)
        place = indices_[place];
    return found;
}

} // namespace opscope
