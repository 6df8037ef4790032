// What the scene painter adds for a highlight or a selection: halos, badges and rings.

#include "ui/render/scene_painter.h"
#include "ui/render/strings.h"

#include <QPainter>

#include <algorithm>
#include <map>

namespace opscope {

/// A tint behind the boxes and wires of a match makes them one shape.
void ScenePainter::paintHalos(const Overlay& overlay, std::span<const std::uint32_t> boxes,
                              std::span<const std::uint32_t> wires, const QRectF& area) {
    constexpr double reach = 8;
    const auto tint = [&](const Overlay::Mark& mark) {
        return mixed(theme_.colorOf(mark.ink), theme_.canvas,
                     (theme_.isDark ? 0.26 : 0.2) / (mark.emphasis == Emphasis::Lit ? 1 : 2));
    };
    // So faint an edge needs no smoothing, which would cost more than all else in the frame.
    painter_.setRenderHint(QPainter::Antialiasing, !zoom_);
    painter_.setBrush(Qt::NoBrush);
    for (const std::uint32_t wire : wires) {
        if (!overlay.wire(wire).isGrouped)
            continue;
        QPainterPath path;
        scene_.addWire(path, wire, area);
        painter_.setPen(QPen(tint(overlay.wire(wire)), 2 * reach, Qt::SolidLine, Qt::SquareCap));
        painter_.drawPath(path);
    }
    for (const std::uint32_t box : boxes) {
        const Overlay::BoxMark mark = overlay.box(box);
        if (!mark.isGrouped)
            continue;
        const Rect& room = scene_.geometry().boxes[box];
        const QRectF whole = overlay.outlet(box).isGrouped ? QRectF(room.x, room.y, room.width, room.height)
                                                           : scene_.cardRect(box);
        roundRect(grown(whole, reach), card::radius + reach, tint(mark));
    }
    painter_.setRenderHint(QPainter::Antialiasing);
}

void ScenePainter::paintBadges(std::uint32_t box, const Overlay& overlay) {
    const Overlay::BoxMark mark = overlay.box(box);
    const QRectF& rect = scene_.cardRect(box);
    const auto widthOf = [&](const QString& text) {
        return fonts_.width(TextStyle::Badge, text) + card::padding + 1;
    };
    // Each row of badges grows to the left from its point.
    const auto badge = [&](QPointF& end, const QString& text, const QColor& color) {
        const QRectF pill(end.x() - widthOf(text), end.y(), widthOf(text), badgeHeight);
        roundRect(pill, badgeHeight / 2, color);
        addText(TextStyle::Badge, theme_.badgeText, pill, Qt::AlignHCenter, text);
        end.rx() -= pill.width() + 1;
    };
    QPointF top(rect.right() + card::padding, rect.top() - badgeHeight + 4);
    if (mark.heldMatches > 0) {
        const bool isMatched =
            scene_.diagram().boxes[box].group && overlay.tallied() == Highlight::Tallied::MatchedNodes;
        QString unit = isMatched ? " matched" : " inside";
        if (overlay.tallied() == Highlight::Tallied::Matches)
            unit = mark.heldMatches == 1 ? " match" : " matches";
        badge(top, toQt(groupedDigits(mark.heldMatches)) + unit,
              faded(theme_.colorOf(mark.heldInk < Ink::Fault ? Ink::Relay : mark.heldInk), mark.emphasis));
    }
    paintPins(rect, mark.pins);
    if (!showsDetails_)
        return;

    if (const auto& shaded = overlay.shading().boxes; !shaded.empty() && !shaded[box].label.isEmpty()) {
        QPointF foot(rect.right() + card::padding, rect.bottom() - 3);
        badge(foot, shaded[box].label, shaded[box].level == Shading::unknown ? theme_.warning : theme_.text);
    }

    // Several roles, or a narrow card, leave room for initials only.
    const int count = (mark.roles.start ? 1 : 0) + (mark.roles.relay ? 1 : 0) + (mark.roles.end ? 1 : 0);
    const bool inWords = count * 30 <= rect.width() / 2 + 2;
    const Roles roles = mark.emphasis == Emphasis::Lit ? mark.roles : Roles();
    if (roles.end)
        badge(top, inWords ? "end" : "E", theme_.end);
    if (roles.relay)
        badge(top, inWords ? "relay" : "R", theme_.relay);
    if (roles.start)
        badge(top, inWords ? "start" : "S", theme_.start);

    // A node of many matches has more than could be read.
    constexpr std::size_t mostBadges = 6;
    const std::span<const Overlay::Badge> badges = overlay.badges(box);
    const std::vector<Card::Line>& lines = scene_.composition().cards[box].lines;
    QPointF outlet(rect.left() + 2 * card::padding, rect.bottom() - 5);
    for (const Overlay::Badge& one : badges.first(std::min(badges.size(), mostBadges))) {
        const auto line = std::ranges::find(lines, one.row, &Card::Line::row);
        if (one.place == Overlay::Badge::Place::Row && line != lines.end()) {
            QPointF beside(rect.left() + 3,
                           Scene::lineRect(rect, static_cast<std::size_t>(line - lines.begin())).top() + 0.5);
            badge(beside, one.text, theme_.colorOf(one.ink));
        } else if (one.place == Overlay::Badge::Place::Outlet) {
            badge(outlet, one.text, theme_.colorOf(one.ink));
        } else {
            badge(top, one.place == Overlay::Badge::Place::Top ? one.text : "reads " + one.text,
                  theme_.colorOf(one.ink));
        }
    }
}

/// A dot for each pinned query, since a ring can have only one colour.
void ScenePainter::paintPins(const QRectF& rect, unsigned pins) {
    constexpr double size = 9;
    QRectF dot(rect.left() - 2, rect.top() - size / 2 - 2, size, size);
    for (std::size_t place = 0; place < paletteSize; ++place) {
        if ((pins >> place & 1U) == 0)
            continue;
        roundRect(dot, size / 2, theme_.colorOf(paletteInk(place)), theme_.canvas);
        dot.translate(size + 1, 0);
    }
}

void ScenePainter::paintMarks(std::span<const Item> items, const QColor& color, const Overlay& overlay,
                              const QRectF& area) {
    if (items.empty())
        return;
    const Diagram& diagram = scene_.diagram();
    std::vector<bool> isMarked(diagram.boxes.size());
    std::map<ValueId, bool> hasWires;
    for (const Item& item : items) {
        if (const auto* value = std::get_if<ValueId>(&item))
            hasWires[*value] = false;
        else if (const std::uint32_t box = scene_.boxOf(item); box != noIndex)
            isMarked[box] = true;
    }
    std::vector<bool> seen(scene_.geometry().wires.size());
    std::vector<std::uint32_t> wires;
    for (const Diagram::Edge& edge : diagram.edges) {
        const Diagram::Link& link = diagram.links[edge.link];
        const auto value = hasWires.find(edge.value);
        if (value != hasWires.end())
            value->second = true;
        else if (!isMarked[link.from] && !isMarked[link.to])
            continue;
        scene_.forEachWire(edge.link, [&](std::uint32_t wire) {
            if (seen[wire])
                return false;
            wires.push_back(wire);
            return static_cast<bool>(seen[wire] = true);
        });
    }
    paintWires(wires, color, litWireWidth, grown(area, card::padding));
    for (const Item& item : items) {
        const auto* value = std::get_if<ValueId>(&item);
        paintSelectionRing(item, value != nullptr && hasWires[*value], color, overlay);
    }
}

void ScenePainter::paintSelectionRing(const Item& item, bool hasWires, const QColor& color,
                                      const Overlay& overlay) {
    const Diagram& diagram = scene_.diagram();
    const auto* group = std::get_if<GroupId>(&item);
    const std::uint32_t box = scene_.boxOf(item);
    const std::uint32_t frame = group != nullptr ? scene_.frameOf(*group) : noIndex;
    const bool isWire = hasWires && (box == noIndex || !diagram.boxes[box].value);
    const QRectF rect = frame != noIndex ? scene_.frameRect(frame)
                                         : (box != noIndex && !isWire ? scene_.cardRect(box) : QRectF());
    if (rect.isNull())
        return;
    const double pixel = 1 / std::min(zoom_.value_or(1), 1.0);
    const double gap = frame != noIndex ? 0 : 3 + pixel;
    const double radius = frame == noIndex && diagram.boxes[box].value ? rect.height() / 2 : card::radius;
    painter_.setPen(QPen(color, 2 * pixel));
    painter_.setBrush(Qt::NoBrush);
    painter_.drawRoundedRect(grown(rect, gap), radius + gap, radius + gap);
    // The ring would strike them through.
    if (frame == noIndex && showsCards_) {
        paintBadges(box, overlay);
        flushTexts();
    }
}

} // namespace opscope
