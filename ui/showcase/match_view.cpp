#include "ui/showcase/match_view.h"

#include "ui/render/strings.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace opscope {
namespace {

constexpr double rowHeight = MatchDrawing::chipHeight;
constexpr double arrowSize = 4;

} // namespace

MatchView::MatchView(const ViewSession& view) : view_(view) {
    setProperty("look", "picture");
    setMinimumHeight(120);
    connect(&view, &ViewSession::themeChanged, this, [this] { update(); });
}

void MatchView::setDrawing(MatchDrawing drawing) {
    drawing_ = std::move(drawing);
    message_.clear();
    rowTops_.clear();
    for (const Rect& box : drawing_.geometry.boxes)
        rowTops_.push_back(box.y);
    std::ranges::sort(rowTops_);
    const auto isSameRow = [](double upper, double lower) { return lower - upper <= rowHeight; };
    rowTops_.erase(std::unique(rowTops_.begin(), rowTops_.end(), isSameRow), rowTops_.end());
    fit();
}

void MatchView::setMessage(const QString& message) {
    drawing_ = {};
    message_ = message;
    update();
}

void MatchView::fit() {
    update();
    if (drawing_.chips.empty())
        return;
    const QRectF room = QRectF(rect()).adjusted(10, 10, -10, -10);
    const auto rows = static_cast<double>(rowTops_.size());
    gap_ = std::clamp((room.height() - rows * rowHeight) / std::max(rows - 1, 1.0), 10.0, 24.0);
    QRectF bounds;
    for (std::size_t chip = 0; chip < drawing_.chips.size(); ++chip)
        bounds |= chipRect(chip);
    for (const Point& knot : drawing_.geometry.knots)
        bounds |= QRectF(squeezed(knot), QSizeF(1, 1));
    const double scale = std::min({1.1, room.width() / bounds.width(), room.height() / bounds.height()});
    toScreen_ = QTransform::fromTranslate(room.center().x(), room.center().y())
                    .scale(scale, scale)
                    .translate(-bounds.center().x(), -bounds.center().y());
}

QPointF MatchView::squeezed(const Point& point) const {
    const auto below = std::max(std::ranges::upper_bound(rowTops_, point.y), rowTops_.begin() + 1);
    double depth = point.y - below[-1];
    if (depth > rowHeight && below != rowTops_.end())
        depth = rowHeight + gap_ * (depth - rowHeight) / (*below - below[-1] - rowHeight);
    return {point.x, static_cast<double>(below - rowTops_.begin()) * (rowHeight + gap_) + depth};
}

QRectF MatchView::chipRect(std::size_t chip) const {
    const Rect& box = drawing_.geometry.boxes[chip];
    return {squeezed({box.x, box.y}), QSizeF(box.width, rowHeight)};
}

const MatchDrawing::Chip* MatchView::chipAt(const QPointF& onScreen) const {
    for (std::size_t chip = 0; chip < drawing_.chips.size(); ++chip) {
        if (rectOf(chip).contains(onScreen))
            return &drawing_.chips[chip];
    }
    return nullptr;
}

bool MatchView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QFrame::event(event);
    const auto& help = *static_cast<QHelpEvent*>(event);
    const MatchDrawing::Chip* chip = chipAt(help.pos());
    QToolTip::showText(help.globalPos(), chip != nullptr ? plainToolTip(chip->fullName) : QString(), this);
    return true;
}

void MatchView::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

void MatchView::mousePressEvent(QMouseEvent* event) {
    if (const MatchDrawing::Chip* chip = chipAt(event->position()))
        emit clicked(Item(chip->item));
}

void MatchView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (drawing_.chips.empty()) {
        painter.setPen(view_.theme().mutedText);
        painter.drawText(rect().adjusted(24, 24, -24, -24), Qt::AlignCenter | Qt::TextWordWrap, message_);
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setTransform(toScreen_);
    paintWires(painter);
    for (std::size_t chip = 0; chip < drawing_.chips.size(); ++chip)
        paintChip(painter, chip);
}

void MatchView::paintWires(QPainter& painter) const {
    QPainterPath lines;
    QPainterPath arrows;
    for (const Geometry::Wire& wire : drawing_.geometry.wires) {
        const auto knots = drawing_.geometry.knotsOf(wire);
        for (std::size_t place = 1; place < knots.size(); ++place) {
            const QPointF from = squeezed(knots[place - 1]);
            QPointF to = squeezed(knots[place]);
            if (wire.hasArrow && place + 1 == knots.size()) {
                const QPointF tip = std::exchange(to, to - QPointF(0, arrowSize));
                const QPointF wing(arrowSize * 0.7, 0);
                arrows.addPolygon(QPolygonF(QList<QPointF>{tip, to - wing, to + wing, tip}));
            }
            const QPointF bend(0, (to.y() - from.y()) * 0.8);
            lines.moveTo(from);
            lines.cubicTo(from + bend, to - bend, to);
        }
    }
    painter.strokePath(lines, QPen(view_.theme().wire, 1.1));
    painter.fillPath(arrows, view_.theme().wire);
}

void MatchView::paintChip(QPainter& painter, std::size_t chip) const {
    using Kind = MatchDrawing::Chip::Segment::Kind;
    const Theme& theme = view_.theme();
    const MatchDrawing::Chip& shownChip = drawing_.chips[chip];
    const double radius = std::holds_alternative<NodeId>(shownChip.item) ? 4 : rowHeight / 2;
    QPainterPath outline;
    QRectF stretch = chipRect(chip);
    outline.addRoundedRect(stretch, radius, radius);
    for (const MatchDrawing::Chip::Segment& segment : shownChip.segments) {
        stretch.setWidth(segment.width);
        QPainterPath part;
        part.addRect(stretch);
        QColor fill = theme.pill;
        QColor ink = theme.text;
        if (segment.kind == Kind::Type) {
            fill = theme.colorOf(shownChip.family);
            ink = Qt::white;
        } else if (segment.kind == Kind::Label) {
            fill = theme.colorOf(segment.ink);
            ink = theme.badgeText;
        }
        painter.fillPath(outline.intersected(part), fill);
        painter.setPen(ink);
        painter.setFont(fonts_.font(segment.kind == Kind::Type ? TextStyle::Title : TextStyle::Detail));
        painter.drawText(stretch, Qt::AlignCenter, segment.text);
        stretch.moveLeft(stretch.right());
    }
}

} // namespace opscope
