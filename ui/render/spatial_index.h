#pragma once

#include <QRectF>

#include <cstdint>
#include <vector>

namespace opscope {

/// Finds the rectangles that meet an area: a packed R-tree over a picture that is far longer than wide.
class SpatialIndex {
public:
    SpatialIndex() = default;
    /// Null rectangles are left out.
    SpatialIndex(const std::vector<QRectF>& rects, Qt::Orientation longSide);

    /// Indices into the rectangles given.
    std::vector<std::uint32_t> within(const QRectF& area) const;

private:
    std::vector<std::uint32_t> indices_;
    /// The rectangles in the order of `indices_`, then the bounds of each few of them, and so on up.
    std::vector<std::vector<QRectF>> levels_;
};

} // namespace opscope
