#pragma once

#include "tests/ui/scenes.h"

namespace opscope::testing {

inline QRectF rectOf(const Rect& rect) {
    return {rect.x, rect.y, rect.width, rect.height};
}

inline QPointF pointOf(const Point& point) {
    return {point.x, point.y};
}

inline bool isInside(const Diagram& diagram, std::uint32_t frame, std::uint32_t outer) {
    while (frame != noIndex && frame != outer)
        frame = diagram.frames[frame].parent;
    return frame == outer;
}

/// Each of these returns what is wrong, or nothing.
inline QString overlaps(const Scene& scene) {
    const Diagram& diagram = scene.diagram();
    for (std::uint32_t box = 0; box < diagram.boxes.size(); ++box) {
        const QRectF room = rectOf(scene.geometry().boxes[box]);
        if (room.isEmpty() || !scene.bounds().contains(room))
            return QString("box %1 has no place").arg(box);
        if (scene.boxesIn(room) != std::vector{box} || !scene.stubsIn(room).empty())
            return QString("box %1 overlaps something").arg(box);
        const std::uint32_t own = diagram.boxes[box].frame;
        if (own != noIndex && !scene.frameRect(own).contains(room))
            return QString("box %1 is outside its frame").arg(box);
        if (!std::ranges::all_of(scene.framesIn(room),
                                 [&](std::uint32_t frame) { return isInside(diagram, own, frame); }))
            return QString("box %1 is in a frame that is not its own").arg(box);
    }
    for (std::uint32_t stub = 0; stub < scene.geometry().stubs.size(); ++stub) {
        if (scene.stubsIn(scene.stubRect(stub)).size() != 1)
            return QString("stub %1 overlaps another").arg(stub);
    }
    return {};
}

inline QString wiresThroughBoxes(const Scene& scene) {
    for (std::uint32_t wire = 0; wire < scene.geometry().wires.size(); ++wire) {
        const std::span<const Point> knots = scene.knots(wire);
        for (std::size_t place = 1; place < knots.size(); ++place) {
            const QRectF swept = QRectF(pointOf(knots[place - 1]), pointOf(knots[place])).normalized();
            const QRectF inner =
                scene.isTopDown() ? swept.adjusted(0, 1, 0, -1) : swept.adjusted(1, 0, -1, 0);
            if (inner.width() >= 0 && inner.height() >= 0 && !scene.boxesIn(inner).empty())
                return QString("wire %1 runs through a box").arg(wire);
        }
    }
    return {};
}

inline bool touches(const QRectF& rect, const QPointF& point) {
    return rect.adjusted(-0.5, -0.5, 0.5, 0.5).contains(point);
}

/// A link's wires must form one line from its source to its target, with no loose end and no branch. A stub
/// is the only way across a gap.
inline bool isUnbroken(const Scene& scene, std::uint32_t link) {
    std::vector<QPointF> ends;
    int arrowsAtTarget = 0;
    const QRectF target = scene.cardRect(scene.diagram().links[link].to);
    scene.forEachWire(link, [&](std::uint32_t wire) {
        for (const QPointF end : {pointOf(scene.knots(wire).front()), pointOf(scene.knots(wire).back())}) {
            const auto met = std::ranges::find_if(
                ends, [&](const QPointF& other) { return (other - end).manhattanLength() < 0.5; });
            if (met == ends.end())
                ends.push_back(end);
            else
                ends.erase(met);
        }
        if (scene.geometry().wires[wire].hasArrow && touches(target, pointOf(scene.knots(wire).back())))
            ++arrowsAtTarget;
        return true;
    });
    const auto endsAt = [&](const QRectF& rect) {
        return std::ranges::count_if(ends, [&](const QPointF& end) { return touches(rect, end); });
    };
    const auto endsAtStubs = [&](bool isAtSource) {
        return std::ranges::count_if(ends, [&](const QPointF& end) {
            const std::vector stubs = scene.stubsIn(QRectF(end, QSizeF(0, 0)).adjusted(-0.5, -0.5, 0.5, 0.5));
            return !stubs.empty() && scene.geometry().stubs[stubs.front()].isAtSource == isAtSource;
        });
    };
    const std::ptrdiff_t gaps = endsAtStubs(true);
    return arrowsAtTarget == 1 &&
           endsAt(rectOf(scene.geometry().boxes[scene.diagram().links[link].from])) > 0 &&
           endsAtStubs(false) == gaps && std::ssize(ends) == 2 + 2 * gaps;
}

inline QString brokenLinks(const Scene& scene) {
    for (std::uint32_t link = 0; link < scene.diagram().links.size(); ++link) {
        if (!isUnbroken(scene, link))
            return QString("link %1 is neither drawn whole nor stubbed at both ends").arg(link);
    }
    return {};
}

/// How many matched nodes the picture accounts for, as boxes or within them.
inline std::size_t matchesShown(const Scene& scene, const Walk& walk) {
    const Overlay overlay = overlayOf(scene, walk);
    std::size_t count = 0;
    for (std::uint32_t box = 0; box < scene.diagram().boxes.size(); ++box)
        count += overlay.box(box).heldMatches + (overlay.box(box).roles.any() ? 1 : 0);
    return count;
}

} // namespace opscope::testing
