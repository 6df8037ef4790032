#include "ui/render/scene_painter.h"

#include <QGlyphRun>
#include <QPainter>

#include <algorithm>

namespace opscope {
namespace {

/// Below this, even titles are too small to read.
constexpr double cardZoom = 0.36;
/// Below this, the stem of a wire is shorter than a pixel or two.
constexpr double stemZoom = 0.1;

constexpr double ringWidth = 2.5;
/// Badges and rings reach beyond the room that layout gave a box.
constexpr double overhang = 100;

} // namespace

ScenePainter::ScenePainter(QPainter& painter, const Scene& scene, const Theme& theme, const Typography& fonts,
                           std::optional<double> zoom)
    : painter_(painter),
      scene_(scene),
      theme_(theme),
      fonts_(fonts),
      zoom_(zoom),
      raster_(zoom ? Raster::of(painter) : std::nullopt),
      showsCards_(zoom.value_or(1) >= cardZoom),
      showsDetails_(zoom.value_or(1) >= detailZoom) {
    painter_.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
}

std::vector<std::uint32_t> ScenePainter::boxesNear(const QRectF& area) const {
    return scene_.boxesIn(area.adjusted(-overhang, -badgeHeight, overhang, badgeHeight));
}

QColor ScenePainter::faded(const QColor& color, Emphasis emphasis) const {
    // An overview is there to be read, and has so few boxes that the rings stand out.
    if (emphasis == Emphasis::Dimmed)
        return scene_.composition().view.page ? color : theme_.dimmed(color);
    return emphasis == Emphasis::Aside ? theme_.setAside(color) : color;
}

QColor ScenePainter::wireColor(const Overlay::Mark& mark) const {
    return faded(mark.ink != Ink::None ? theme_.colorOf(mark.ink) : theme_.wire, mark.emphasis);
}

QPen ScenePainter::pen(const QColor& color, double width) const {
    // A line of one pixel is drawn many times faster than any other.
    const bool hairline = zoom_ && width * *zoom_ * painter_.device()->devicePixelRatioF() < 1.4;
    return {color, hairline ? 0 : width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin};
}

double ScenePainter::pixelsOf(double width) const {
    // From afar wires are finer, so that a sheaf of them does not become a blot.
    constexpr double finest = 0.6;
    return std::max(width * raster_->scale(), std::min(finest + 2 * raster_->scale(), 1.0));
}

void ScenePainter::roundRect(const QRectF& rect, double radius, const QColor& fill, const QColor& border) {
    if (Raster* pixels = raster();
        pixels != nullptr && fill.isValid() && fill.alpha() == 255 && border.alpha() == 255) {
        const double half = border.isValid() ? std::max(1 / pixels->scale(), 1.0) / 2 : 0;
        if (border.isValid())
            pixels->fillRoundRect(grown(rect, half), radius + half, border.rgb());
        pixels->fillRoundRect(grown(rect, -half), radius - half, fill.rgb());
        // As after the other way, a shape that is drawn next has no outline.
        painter_.setPen(Qt::NoPen);
        return;
    }
    painter_.setPen(border.isValid() ? pen(border, 1) : QPen(Qt::NoPen));
    painter_.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
    painter_.drawRoundedRect(rect, radius, radius);
}

void ScenePainter::addText(TextStyle style, const QColor& color, const QRectF& line, Qt::Alignment alignment,
                           const QString& text) {
    if (text.isEmpty() || !(style == TextStyle::Title ? showsCards_ : showsDetails_))
        return;
    double x = line.left();
    if (alignment != Qt::AlignLeft)
        x += (line.width() - fonts_.width(style, text)) / (alignment == Qt::AlignRight ? 1 : 2);
    constexpr double halfCapHeight = 0.35;
    texts_.push_back(
        {style, color.rgb(), {x, line.center().y() + halfCapHeight * fonts_.font(style).pixelSize()}, text});
}

void ScenePainter::flushTexts() {
    const auto lookOf = [](const Text& text) { return std::pair(text.style, text.color); };
    std::ranges::stable_sort(texts_, {}, lookOf);
    QList<quint32> glyphs;
    QList<QPointF> places;
    for (std::size_t place = 0; place < texts_.size(); ++place) {
        const Text& text = texts_[place];
        if (place == 0 || lookOf(texts_[place - 1]) != lookOf(text)) {
            painter_.setFont(fonts_.font(text.style));
            painter_.setPen(QColor(text.color));
        }
        // Shaping a text takes longer than drawing it. In a file it has to stay text.
        if (!zoom_ || !fonts_.addGlyphs(text.style, text.text, text.baseline, glyphs, places))
            painter_.drawText(text.baseline, text.text);
        if (!glyphs.isEmpty() && (place + 1 == texts_.size() || lookOf(texts_[place + 1]) != lookOf(text))) {
            QGlyphRun run;
            run.setRawFont(fonts_.rawFont(text.style));
            run.setGlyphIndexes(std::exchange(glyphs, {}));
            run.setPositions(std::exchange(places, {}));
            painter_.drawGlyphRun({}, run);
        }
    }
    texts_.clear();
}

void ScenePainter::paint(const Overlay& overlay, const QRectF& area) {
    for (const std::uint32_t frame : scene_.framesIn(area))
        paintFrame(frame);

    const QRectF reach = grown(area, card::padding);
    const std::vector<std::uint32_t> wires = scene_.wiresIn(reach);
    const std::vector<std::uint32_t> boxes = boxesNear(area);
    if (showsCards_)
        paintHalos(overlay, boxes, wires, reach);
    std::array<std::array<std::vector<std::uint32_t>, inkCount>, 4> alike;
    for (const std::uint32_t wire : wires) {
        const Overlay::Mark mark = overlay.wire(wire);
        alike[static_cast<std::size_t>(mark.emphasis)][static_cast<std::size_t>(mark.ink)].push_back(wire);
    }
    for (const Emphasis emphasis : {Emphasis::Dimmed, Emphasis::Plain, Emphasis::Aside, Emphasis::Lit}) {
        for (const std::vector<std::uint32_t>& some : alike[static_cast<std::size_t>(emphasis)]) {
            if (!some.empty())
                paintWires(some, wireColor(overlay.wire(some.front())),
                           emphasis == Emphasis::Lit ? litWireWidth : wireWidth, reach);
        }
    }
    for (const std::uint32_t stub : scene_.stubsIn(area)) {
        const std::uint32_t wire = scene_.geometry().stubs[stub].wire;
        paintStub(stub, wire == noIndex ? Overlay::Mark() : overlay.wire(wire));
    }

    if (zoom_.value_or(1) >= stemZoom) {
        for (const std::uint32_t box : boxes)
            paintShape(box, overlay.outlet(box));
    }
    if (!showsCards_) {
        paintBlocks(boxes, overlay);
        return;
    }
    for (const std::uint32_t box : boxes)
        paintBox(box, overlay);
    if (showsDetails_) {
        for (const std::uint32_t box : boxes)
            paintInletLabels(box, overlay);
    }
    for (const std::uint32_t box : boxes)
        paintBadges(box, overlay);
    flushTexts();
    for (const Note& note : scene_.notes())
        paintNote(note);
}

void ScenePainter::paintBox(std::uint32_t box, const Overlay& overlay) {
    const Overlay::BoxMark mark = overlay.box(box);
    const Diagram::Box& shown = scene_.diagram().boxes[box];
    const QRectF& rect = scene_.cardRect(box);
    if (mark.ink != Ink::None || (mark.isMatched() && (shown.group || scene_.composition().view.page))) {
        const QColor ring =
            theme_.colorOf(shown.group && mark.heldInk < Ink::Fault ? Ink::Relay : mark.shownInk());
        const double width = ringWidth * (shown.group ? std::max(0.9 / zoom_.value_or(1), 1.0) : 1);
        roundRect(grown(rect, width), card::radius + width, faded(ring, mark.emphasis));
    }
    const QColor shade = overlay.shade(box, theme_);
    if (shown.node || (showsDetails_ && scene_.composition().cards[box].isBlock))
        paintOperator(box, overlay);
    else if (!shown.group)
        paintValue(box, mark.emphasis);
    else if (showsDetails_)
        paintGroup(box, mark.emphasis, shade);
    else
        roundRect(rect, card::radius, shade.isValid() ? shade : faded(theme_.groupFill, mark.emphasis),
                  faded(theme_.groupBorder, mark.emphasis));
}

void ScenePainter::paintInletLabels(std::uint32_t box, const Overlay& overlay) {
    for (const Inlets::Label& label : inletLabelsOf(scene_, box, fonts_))
        addText(TextStyle::Badge, faded(theme_.mutedText, overlay.wire(label.wire).emphasis), label.rect,
                Qt::AlignLeft, label.text);
}

void ScenePainter::paintFrame(std::uint32_t frame) {
    double share = 0.3;
    for (std::uint32_t outer = scene_.diagram().frames[frame].parent; outer != noIndex;
         outer = scene_.diagram().frames[outer].parent)
        share = share > 0.5 ? 0.3 : 0.62;
    const QColor fill = mixed(theme_.groupFill, theme_.canvas, share);
    const QColor border = mixed(theme_.groupBorder, theme_.canvas, 0.75);
    const QRectF rect = scene_.frameRect(frame);
    constexpr double radius = 8;
    if (zoom_) {
        // Filling a large rounded shape costs milliseconds, and its corners can hardly be told from these.
        painter_.setRenderHint(QPainter::Antialiasing, false);
        painter_.fillRect(rect.adjusted(0, radius / 2, 0, -radius / 2), fill);
        painter_.fillRect(QRectF(rect.left() + radius / 2, rect.top(), rect.width() - radius, radius), fill);
        painter_.fillRect(
            QRectF(rect.left() + radius / 2, rect.bottom() - radius, rect.width() - radius, radius), fill);
        painter_.setRenderHint(QPainter::Antialiasing);
    }
    roundRect(rect, radius, zoom_ ? QColor() : fill, border);
    if (showsDetails_)
        paintGroupTitle(rect.translated(0, 1), scene_.composition().frameCards[frame], true, Emphasis::Plain);
}

void ScenePainter::paintWires(std::span<const std::uint32_t> wires, const QColor& color, double width,
                              const QRectF& area) {
    Raster* pixels = raster();
    const QRgb ink = color.rgb();
    const double thickness = pixels != nullptr ? pixelsOf(width) : 0;
    painter_.setPen(pen(color, width));
    painter_.setBrush(Qt::NoBrush);
    QPainterPath path;
    for (const std::uint32_t wire : wires) {
        const std::span<const Point> knots = scene_.knots(wire);
        const QPointF extent(knots.back().x - knots.front().x, knots.back().y - knots.front().y);
        const double length = zoom_.value_or(1) * extent.manhattanLength();
        if (zoom_ && length <= 1.5)
            continue;
        if (constexpr double tooShortToBend = 6; pixels != nullptr && length < tooShortToBend) {
            pixels->strokeLine({tipOf(scene_, wire) - extent, tipOf(scene_, wire)}, ink, thickness);
            continue;
        }
        path.clear();
        scene_.addWire(path, wire, area);
        if (pixels != nullptr)
            pixels->stroke(path, ink, thickness);
        else
            painter_.drawPath(path);
    }
    if (showsCards_)
        paintArrowheads(wires, color, width, area);
}

void ScenePainter::paintArrowheads(std::span<const std::uint32_t> wires, const QColor& color, double width,
                                   const QRectF& area) {
    Raster* pixels = raster();
    const QPointF along = scene_.isTopDown() ? QPointF(0, 1) : QPointF(1, 0);
    const double halfWidth = 2.4 + width * 0.7;
    const QPointF wing = along.transposed() * halfWidth;
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(color);
    for (const std::uint32_t wire : wires) {
        const QPointF tip = tipOf(scene_, wire);
        const QPointF base = tip - along * (5 + width * 1.6);
        if (!scene_.geometry().wires[wire].hasArrow || !area.contains(tip))
            continue;
        if (pixels != nullptr)
            pixels->fillArrowhead({base, tip}, halfWidth, color.rgb());
        else
            painter_.drawConvexPolygon(QPolygonF{tip, base - wing, base + wing});
    }
}

void ScenePainter::paintStub(std::uint32_t stub, const Overlay::Mark& mark) {
    const QRectF rect = scene_.stubRect(stub);
    if (!showsCards_) {
        if (rect.height() * zoom_.value_or(1) >= 1)
            painter_.fillRect(rect, mixed(wireColor(mark), theme_.canvas, 0.4));
        return;
    }
    QPen dashed = pen(wireColor(mark), 1);
    dashed.setDashPattern({3, 2});
    painter_.setPen(dashed);
    painter_.setBrush(theme_.canvas);
    painter_.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2);
    const Geometry::Stub& tag = scene_.geometry().stubs[stub];
    const std::uint32_t source = scene_.diagram().links[tag.link].from;
    addText(TextStyle::Detail, faded(theme_.mutedText, mark.emphasis), rect, Qt::AlignHCenter,
            tag.hasManySources ? QString("%1 more").arg(tag.linkCount)
                               : scene_.composition().cards[source].stubText);
}

/// From afar a box is a block of colour. Matches are drawn last, and never too small to see.
void ScenePainter::paintBlocks(const std::vector<std::uint32_t>& boxes, const Overlay& overlay) {
    const QTransform toDevice = painter_.transform();
    painter_.resetTransform();
    painter_.setRenderHint(QPainter::Antialiasing, false);
    QRect lastBlock;
    const auto fill = [&](std::uint32_t box, int smallest, const QColor& color) {
        const QRectF exact = toDevice.mapRect(scene_.cardRect(box));
        QRect block(0, 0, std::max(qRound(exact.width()), smallest),
                    std::max(qRound(exact.height()), smallest));
        block.moveTo(qRound(exact.center().x() - block.width() / 2.0),
                     qRound(exact.center().y() - block.height() / 2.0));
        if (std::exchange(lastBlock, block) != block)
            painter_.fillRect(block, color);
    };
    std::vector<std::uint32_t> matched;
    std::vector<std::uint32_t> plates;
    for (const std::uint32_t box : boxes) {
        const Overlay::BoxMark mark = overlay.box(box);
        const QColor own = scene_.diagram().boxes[box].node
                               ? theme_.colorOf(scene_.composition().cards[box].family)
                               : theme_.groupBorder;
        if (scene_.diagram().boxes[box].group && scene_.cardRect(box).height() * *zoom_ >= lowestPlate)
            plates.push_back(box);
        else if (const QColor shade = overlay.shade(box, theme_); shade.isValid())
            fill(box, overlay.shading().boxes[box].level < 0 ? 1 : 3, shade);
        else if (mark.isMatched())
            matched.push_back(box);
        else
            fill(box, 1, faded(own, mark.emphasis));
    }
    for (const Emphasis emphasis : {Emphasis::Aside, Emphasis::Lit}) {
        lastBlock = {};
        for (const std::uint32_t box : matched) {
            const Overlay::BoxMark mark = overlay.box(box);
            if (mark.emphasis == emphasis)
                fill(box, 4, faded(theme_.colorOf(mark.shownInk()), emphasis));
        }
    }
    painter_.setTransform(toDevice);
    painter_.setRenderHint(QPainter::Antialiasing);
    for (const std::uint32_t box : plates)
        paintBox(box, overlay);
}

/// The shape interrupts the wire, just after the card.
void ScenePainter::paintShape(std::uint32_t box, const Overlay::Mark& mark) {
    const Card& card = scene_.composition().cards[box];
    if (card.shape.text.isEmpty())
        return;
    const QRectF& rect = scene_.cardRect(box);
    const QRectF label = scene_.shapeRect(box);
    const QRectF& stop = showsDetails_ ? label : QRectF(label.bottomRight(), QSizeF(0, 0));
    const double width = mark.emphasis == Emphasis::Lit ? litWireWidth : wireWidth;
    const QLineF stem = scene_.isTopDown()
                            ? QLineF(rect.center().x(), rect.bottom(), rect.center().x(), stop.top())
                            : QLineF(rect.right(), rect.center().y(), stop.left(), rect.center().y());
    if (Raster* pixels = raster()) {
        pixels->strokeLine(stem, wireColor(mark).rgb(), pixelsOf(width));
    } else {
        painter_.setPen(pen(wireColor(mark), width));
        painter_.drawLine(stem);
    }
    addText(TextStyle::Detail, faded(theme_.mutedText, mark.emphasis), label, Qt::AlignHCenter,
            card.shape.text);
}

} // namespace opscope
