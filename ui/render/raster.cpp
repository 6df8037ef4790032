#include "ui/render/raster.h"

#include <QImage>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace opscope {
namespace {

/// Four pixels, as two lanes of 16 bits for each. The compiler makes one register of them.
using Four = std::uint16_t __attribute__((vector_size(16)));
using Shares = std::int16_t __attribute__((vector_size(16)));

constexpr int shareBits = 6;
/// Shares of a pixel are counted in these.
constexpr int wholePixel = 1 << shareBits;
constexpr Shares pixelOfLane{0, 0, 1, 1, 2, 2, 3, 3};

Shares sharesOf(int share) {
    return Shares{} + static_cast<std::int16_t>(share);
}

Four fourOf(QRgb color) {
    return std::bit_cast<Four>(std::array{color, color, color, color});
}

/// Only `count` of the four pixels exist.
inline void coverFour(QRgb* pixels, int count, Four color, Shares shares) {
    const auto own = std::bit_cast<Four>(shares);
    const Four rest = wholePixel - own;
    const auto cover = [&](std::size_t bytes) {
        Four four{};
        std::memcpy(&four, pixels, bytes);
        four = (((color & 0xff) * own + (four & 0xff) * rest) >> shareBits) |
               (((color >> 8) * own + (four >> 8) * rest) >> shareBits << 8);
        std::memcpy(pixels, &four, bytes);
    };
    if (count >= 4) [[likely]]
        cover(sizeof(Four));
    else
        cover(count * sizeof(QRgb));
}

/// How much of each pixel lies between two edges, which are counted from its own first edge.
inline Shares between(Shares low, Shares high) {
    const Shares whole = sharesOf(wholePixel);
    const Shares shares = (high < whole ? high : whole) - (low > 0 ? low : Shares{});
    return shares > 0 ? shares : Shares{};
}

void coverRow(QRgb* row, int from, int to, Four color, double coverage) {
    const int share = static_cast<int>(std::clamp(coverage, 0.0, 1.0) * wholePixel);
    if (share == wholePixel && to - from >= 4) {
        for (int x = from; x < to; x += 4)
            std::memcpy(row + std::min(x, to - 4), &color, sizeof color);
        return;
    }
    for (int x = from; x < to; x += 4)
        coverFour(row + x, to - x, color, sharesOf(share));
}

/// The two edges of a band in one row or column of pixels, and how they move from one to the next. They are
/// in shares, with 16 more bits so that the steps add up to no error.
struct BandEdges {
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::int64_t lowStep = 0;
    std::int64_t highStep = 0;

    int lowAt(int step) const { return static_cast<int>((low + step * lowStep) >> 16); }
    int highAt(int step) const { return static_cast<int>((high + step * highStep) >> 16); }
};

/// A band that runs down `rows` rows, from the one that `row` points to.
void coverSteepBand(QRgb* row, std::ptrdiff_t stride, int rows, const QRect& clip, BandEdges edges,
                    Four color) {
    const int left = clip.left();
    const int end = clip.right() + 1;
    const Shares offsets = pixelOfLane * wholePixel;
    const auto sharesAt = [&](int x, int low, int high) {
        return between(sharesOf(low - x * wholePixel) - offsets, sharesOf(high - x * wholePixel) - offsets);
    };
    if (edges.lowStep == 0 && edges.highStep == 0) {
        for (int x = std::max(edges.lowAt(0) >> shareBits, left); x * wholePixel < edges.highAt(0) && x < end;
             x += 4) {
            const Shares shares = sharesAt(x, edges.lowAt(0), edges.highAt(0));
            for (int step = 0; step < rows; ++step)
                coverFour(row + step * stride + x, end - x, color, shares);
        }
        return;
    }
    for (int step = 0; step < rows; ++step, row += stride) {
        const int low = edges.lowAt(step);
        const int high = edges.highAt(step);
        for (int x = std::max(low >> shareBits, left); x * wholePixel < high && x < end; x += 4)
            coverFour(row + x, end - x, color, sharesAt(x, low, high));
    }
}

/// A band that runs from the column `first` to before `end`.
void coverFlatBand(QRgb* pixels, std::ptrdiff_t stride, int first, int end, const QRect& clip,
                   BandEdges edges, Four color) {
    const int top = clip.top();
    const int bottom = clip.bottom();
    const int right = clip.right();
    const Shares lowRise = pixelOfLane * static_cast<std::int16_t>(edges.lowStep >> 16);
    const Shares highRise = pixelOfLane * static_cast<std::int16_t>(edges.highStep >> 16);
    const int lowest = std::min<int>(lowRise[7], 0);
    const int highest = std::max<int>(highRise[7], 0);
    for (int x = first; x < end; x += 4) {
        const int low = edges.lowAt(x - first);
        const int high = edges.highAt(x - first);
        const Shares isOfBand = pixelOfLane < sharesOf(std::min(end - x, 4));
        const int firstRow = std::max((low + lowest) >> shareBits, top);
        const int lastRow = std::min((high + highest - 1) >> shareBits, bottom);
        Shares lows = sharesOf(low - firstRow * wholePixel) + lowRise;
        Shares highs = sharesOf(high - firstRow * wholePixel) + highRise;
        for (int y = firstRow; y <= lastRow; ++y, lows -= wholePixel, highs -= wholePixel)
            coverFour(pixels + y * stride + x, right + 1 - x, color, between(lows, highs) & isOfBand);
    }
}

/// The first pixel whose middle is not before `place`, kept from `first` to `end`.
int pixelFrom(double place, int first, int end) {
    const double kept = std::clamp<double>(place - 0.5, first, end);
    const int whole = static_cast<int>(kept);
    return whole < kept ? whole + 1 : whole;
}

} // namespace

std::optional<Raster> Raster::of(const QPainter& painter) {
    const QPaintEngine* engine = painter.paintEngine();
    const QTransform& toDevice = painter.deviceTransform();
    if (engine == nullptr || engine->type() != QPaintEngine::Raster ||
        engine->paintDevice()->devType() != QInternal::Image || toDevice.type() > QTransform::TxScale ||
        toDevice.m11() != toDevice.m22() || toDevice.m11() <= 0)
        return std::nullopt;
    const auto* image = static_cast<const QImage*>(engine->paintDevice());
    if (image->format() != QImage::Format_RGB32 && image->format() != QImage::Format_ARGB32_Premultiplied)
        return std::nullopt;
    Raster raster;
    // bits() might make a copy, which the painter would know nothing of.
    raster.pixels_ = reinterpret_cast<QRgb*>(const_cast<uchar*>(image->constBits()));
    raster.stride_ = image->bytesPerLine() / 4;
    const QRegion clip =
        engine->systemClip().isEmpty() ? image->rect() : engine->systemClip() & image->rect();
    raster.clips_.assign(clip.begin(), clip.end());
    raster.bounds_ = clip.boundingRect();
    raster.world_ = painter.worldTransform();
    raster.scale_ = toDevice.m11();
    raster.origin_ = {toDevice.dx(), toDevice.dy()};
    return raster;
}

bool Raster::isInStepWith(const QPainter& painter) const {
    return painter.worldTransform() == world_ && !painter.hasClipping() && painter.opacity() == 1;
}

void Raster::takePen(QRgb color, double pixels) {
    if (color != color_ || pixels / 2 != halfWidth_)
        runs_.clear();
    color_ = color;
    halfWidth_ = pixels / 2;
}

void Raster::stroke(const QPainterPath& path, QRgb color, double pixels) {
    takePen(color, pixels);
    for (int place = 0, count = path.elementCount(); place < count; ++place) {
        const QPainterPath::Element element = path.elementAt(place);
        if (element.isMoveTo()) {
            finishLine();
            drawnTo_ = at_ = toDevice(element);
        } else if (element.isLineTo()) {
            lineTo(toDevice(element));
        } else {
            addCurve({at_, toDevice(element), toDevice(path.elementAt(place + 1)),
                      toDevice(path.elementAt(place + 2))},
                     false);
            place += 2;
        }
    }
    finishLine();
}

// From afar a wire has many pieces of less than a pixel, and each would cost as much as a long one.
void Raster::lineTo(const QPointF& point) {
    constexpr double shortest = 2.5;
    const QPointF before = std::exchange(at_, point);
    if ((point - drawnTo_).manhattanLength() < shortest)
        return;
    // What is left over must not tilt a long piece.
    if ((point - before).manhattanLength() > 2 * shortest)
        addSegment(std::exchange(drawnTo_, before), before);
    addSegment(std::exchange(drawnTo_, point), point);
}

void Raster::finishLine() {
    addSegment(std::exchange(drawnTo_, at_), at_);
    wasSteep_.reset();
}

void Raster::strokeLine(const QLineF& line, QRgb color, double pixels) {
    takePen(color, pixels);
    drawnTo_ = toDevice(line.p1());
    at_ = toDevice(line.p2());
    finishLine();
}

void Raster::addCurve(const Curve& curve, bool isInside) {
    const auto& [from, first, second, to] = curve;
    if (!isInside) {
        const auto [left, right] = std::minmax({from.x(), first.x(), second.x(), to.x()});
        const auto [top, bottom] = std::minmax({from.y(), first.y(), second.y(), to.y()});
        const double reach = halfWidth_ + 1;
        if (right + reach < bounds_.left() || left - reach > bounds_.right() ||
            bottom + reach < bounds_.top() || top - reach > bounds_.bottom()) {
            finishLine();
            drawnTo_ = at_ = to;
            return;
        }
        isInside = left > bounds_.left() && right < bounds_.right() && top > bounds_.top() &&
                   bottom < bounds_.bottom();
    }
    const QPointF chord = to - from;
    const auto offChord = [&](const QPointF& point) {
        return std::abs((point.x() - from.x()) * chord.y() - (point.y() - from.y()) * chord.x());
    };
    // The curve itself strays less than half as far as its two handles together.
    constexpr double flatness = 0.55;
    constexpr double shortest = 3;
    const double length = chord.manhattanLength();
    if (length > shortest && offChord(first) + offChord(second) > flatness * length) {
        const QPointF early = (from + first) / 2;
        const QPointF middle = (first + second) / 2;
        const QPointF late = (second + to) / 2;
        const QPointF before = (early + middle) / 2;
        const QPointF after = (middle + late) / 2;
        addCurve({from, early, before, (before + after) / 2}, isInside);
        addCurve({(before + after) / 2, after, late, to}, isInside);
    } else {
        lineTo(to);
    }
}

void Raster::addSegment(const QPointF& from, const QPointF& to) {
    const bool isSteep = std::abs(to.y() - from.y()) > std::abs(to.x() - from.x());
    QPointF start = isSteep ? from.transposed() : from;
    QPointF end = isSteep ? to.transposed() : to;
    const double length = end.x() - start.x();
    if (length == 0)
        return;
    const double slope = (end.y() - start.y()) / length;
    // A band ends square to its axis, so a wide line would have a notch where the axis changes.
    if (std::exchange(wasSteep_, isSteep) == !isSteep && halfWidth_ > 0.75)
        start -= QPointF(1, slope) * std::copysign(halfWidth_, length);
    if (length < 0)
        std::swap(start, end);
    if (constexpr double longRun = 40; slope == 0 && end.x() - start.x() > longRun) {
        const Run run = withoutDrawn({isSteep, start.y(), start.x(), end.x()});
        if (run.from >= run.to)
            return;
        start.setX(run.from);
        end.setX(run.to);
    }
    const double reach = halfWidth_ * std::sqrt(1 + slope * slope);
    fillBand({isSteep, start, end.x(), slope, reach, 0}, color_);
}

// The wires of a fan lie on one another, and are drawn one after the other.
Raster::Run Raster::withoutDrawn(Run run) {
    constexpr std::size_t mostKept = 16;
    const auto known = std::ranges::find_if(runs_, [&](const Run& drawn) {
        return drawn.isSteep == run.isSteep && drawn.across == run.across && drawn.from <= run.to &&
               run.from <= drawn.to;
    });
    Run whole = run;
    if (known != runs_.end()) {
        whole.from = std::min(known->from, run.from);
        whole.to = std::max(known->to, run.to);
        if (run.from >= known->from)
            run.from = known->to;
        else if (run.to <= known->to)
            run.to = known->from;
        runs_.erase(known);
    } else if (runs_.size() == mostKept) {
        runs_.erase(runs_.begin());
    }
    runs_.push_back(whole);
    return run;
}

void Raster::fillBand(const Band& band, QRgb color) {
    const auto fixed = [](double pixels) { return static_cast<std::int64_t>(pixels * (wholePixel << 16)); };
    const auto [least, most] =
        std::minmax({band.from.y(), band.from.y() + (band.to - band.from.x()) * band.slope});
    for (const QRect& clip : clips_) {
        const QRect turned = band.isSteep ? QRect(clip.y(), clip.x(), clip.height(), clip.width()) : clip;
        const int first = pixelFrom(band.from.x(), turned.left(), turned.right() + 1);
        const int end = pixelFrom(band.to, turned.left(), turned.right() + 1);
        if (first == end || most + band.reach < turned.top() || least - band.reach > turned.bottom() + 1)
            continue;
        const double run = first + 0.5 - band.from.x();
        const double middle = band.from.y() + run * band.slope;
        const double reach = band.reach - run * band.taper;
        const BandEdges edges{fixed(middle - reach), fixed(middle + reach), fixed(band.slope + band.taper),
                              fixed(band.slope - band.taper)};
        if (band.isSteep)
            coverSteepBand(pixels_ + first * stride_, stride_, end - first, clip, edges, fourOf(color));
        else
            coverFlatBand(pixels_, stride_, first, end, clip, edges, fourOf(color));
    }
}

void Raster::fillArrowhead(const QLineF& axis, double halfWidth, QRgb color) {
    const bool isSteep = axis.dy() > axis.dx();
    const QPointF base = isSteep ? toDevice(axis.p1()).transposed() : toDevice(axis.p1());
    const double length = std::max(axis.dx(), axis.dy());
    fillBand({isSteep, base, base.x() + length * scale_, 0, halfWidth * scale_, halfWidth / length}, color);
}

void Raster::fillRoundRect(const QRectF& rect, double radius, QRgb color) {
    const QPointF middle = toDevice(rect.center());
    const double halfWidth = rect.width() * scale_ / 2;
    const double halfHeight = rect.height() * scale_ / 2;
    const double round = std::max(std::min({radius * scale_, halfWidth, halfHeight}), 0.5);
    // How far the middle of a pixel reaches into the corners.
    const auto runAt = [&](int x) {
        return std::max(std::abs(x + 0.5 - middle.x()) - halfWidth + round, 0.0);
    };
    const auto riseAt = [&](int y) {
        return std::max(std::abs(y + 0.5 - middle.y()) - halfHeight + round, 0.0);
    };
    const Four four = fourOf(color);
    for (const QRect& clip : clips_) {
        const auto column = [&](double off) {
            return pixelFrom(middle.x() + off, clip.left(), clip.right() + 1);
        };
        const auto line = [&](double off) {
            return pixelFrom(middle.y() + off, clip.top(), clip.bottom() + 1);
        };
        const int left = column(-halfWidth - 0.5);
        const int right = column(halfWidth + 0.5);
        // Rows that are all alike.
        const auto coverRows = [&](int top, int bottom, double rise) {
            const double even = std::max(halfWidth - (rise > 0 ? round : 0.5), 0.0);
            const int evenLeft = column(-even);
            const int evenRight = column(even);
            for (int y = top; y < bottom; ++y)
                coverRow(pixels_ + y * stride_, evenLeft, evenRight, four, round + 0.5 - rise);
            for (const auto& [from, to] : {std::pair(left, evenLeft), std::pair(evenRight, right)}) {
                for (int x = from; x < to; x += 4) {
                    Shares shares{};
                    for (int place = 0; place < std::min(to - x, 4); ++place) {
                        const double run = runAt(x + place);
                        const double coverage = round + 0.5 - std::sqrt(run * run + rise * rise);
                        shares |= sharesOf(static_cast<int>(std::clamp(coverage, 0.0, 1.0) * wholePixel)) &
                                  (pixelOfLane == sharesOf(place));
                    }
                    for (int y = top; y < bottom; ++y)
                        coverFour(pixels_ + y * stride_ + x, clip.right() + 1 - x, four, shares);
                }
            }
        };
        const double straight = std::max(halfHeight - round, 0.0);
        coverRows(line(-straight), line(straight), 0);
        for (const auto& [top, bottom] : {std::pair(line(-halfHeight - 0.5), line(-straight)),
                                          std::pair(line(straight), line(halfHeight + 0.5))}) {
            for (int y = top; y < bottom; ++y)
                coverRows(y, y + 1, riseAt(y));
        }
    }
}

} // namespace opscope
