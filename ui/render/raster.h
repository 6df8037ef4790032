#pragma once

#include <QColor>
#include <QTransform>

#include <array>
#include <optional>
#include <vector>

class QPainter;
class QPainterPath;

namespace opscope {

/// Writes the shapes that a scene has thousands of straight into the pixels that a QPainter draws on. For any
/// smooth shape QPainter first makes an outline and spans, which takes many times longer. Coordinates are the
/// painter's, and colours are opaque.
class Raster {
public:
    /// None unless the painter draws into 32-bit pixels, and only shifts and zooms.
    static std::optional<Raster> of(const QPainter& painter);
    /// Whether the painter has not been moved, clipped or made translucent since.
    bool isInStepWith(const QPainter& painter) const;

    /// Pixels of the device for each unit of the painter.
    double scale() const { return scale_; }

    /// `pixels` is the width on the device.
    void stroke(const QPainterPath& path, QRgb color, double pixels);
    void strokeLine(const QLineF& line, QRgb color, double pixels);
    /// A triangle that points straight down or to the right, from the middle of its base to its tip.
    void fillArrowhead(const QLineF& axis, double halfWidth, QRgb color);
    void fillRoundRect(const QRectF& rect, double radius, QRgb color);

private:
    /// A stretch of a row or a column that a straight line has been drawn along.
    struct Run {
        bool isSteep = false;
        double across = 0;
        double from = 0;
        double to = 0;
    };

    /// A straight stroke. Its x is the axis that it mainly follows: the device's y if it is steep.
    struct Band {
        bool isSteep = false;
        QPointF from;
        /// The x where it ends, which is the greater.
        double to = 0;
        double slope = 0;
        /// Half of its thickness in y, and how much of that it loses with each pixel.
        double reach = 0;
        double taper = 0;
    };

    /// Its ends, with the two handles between them.
    using Curve = std::array<QPointF, 4>;

    Raster() = default;

    QPointF toDevice(const QPointF& point) const { return point * scale_ + origin_; }
    void takePen(QRgb color, double pixels);
    /// `isInside` says that it is known to be all in view.
    void addCurve(const Curve& curve, bool isInside);
    void lineTo(const QPointF& point);
    void finishLine();
    void addSegment(const QPointF& from, const QPointF& to);
    /// What of a run has not just been drawn with this pen.
    Run withoutDrawn(Run run);
    void fillBand(const Band& band, QRgb color);

    QRgb* pixels_ = nullptr;
    std::ptrdiff_t stride_ = 0;
    std::vector<QRect> clips_;
    QRectF bounds_;
    QTransform world_;
    double scale_ = 1;
    QPointF origin_;

    QRgb color_ = 0;
    double halfWidth_ = 0;
    /// Where the line has got to, and how far it has been drawn.
    QPointF at_;
    QPointF drawnTo_;
    /// Of the segment before, in the same line.
    std::optional<bool> wasSteep_;
    std::vector<Run> runs_;
};

} // namespace opscope
