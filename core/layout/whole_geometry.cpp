#include "core/layout/whole_geometry.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace opscope {
namespace {

using Kind = Level::Item::Kind;

constexpr double arrowSpacing = 14;
constexpr double cornerRoom = 10;

class Assembler {
public:
    Assembler(const Sketch& sketch, std::span<const PlacedLevel> levels)
        : sketch_(sketch), levels_(levels), origins_(levels.size()) {
        geometry_.boxes.resize(sketch.boxes.size());
        geometry_.frames.resize(sketch.frames.size());
        geometry_.frameAnchors.resize(sketch.frames.size());
    }

    Geometry run() {
        origins_.front() = Point();
        for (std::size_t index = 0; index < levels_.size(); ++index) {
            if (const std::optional<Point> origin = origins_[index]) {
                placed_ = &levels_[index];
                origin_ = *origin;
                addItems();
                addWires();
            }
        }
        origin_ = {};
        geometry_.bounds = turned(levels_.front().bounds);
        geometry_.linkWires = {sketch_.links.size(), linkWires_};
        geometry_.complete = std::ranges::all_of(levels_.front().slices, &Slice::isSolved);
        return std::move(geometry_);
    }

private:
    Rect turned(const Rect& rect) const {
        const Rect moved{rect.x + origin_.x, rect.y + origin_.y, rect.width, rect.height};
        return sketch_.flow == Flow::TopDown ? moved : Rect{moved.y, moved.x, moved.height, moved.width};
    }

    void addItems() {
        stubOf_.assign(placed_->level.items.size(), noIndex);
        for (std::uint32_t index = 0; index < placed_->level.items.size(); ++index) {
            const Level::Item& item = placed_->level.items[index];
            if (!placed_->isPlaced(index))
                continue;
            const Rect rect = turned(placed_->rectOf(index));
            if (item.kind == Kind::Box) {
                geometry_.boxes[item.subject] = rect;
            } else if (item.kind == Kind::Frame) {
                geometry_.frames[item.subject] = rect;
                const Point inner = placed_->originOf(index, levels_);
                origins_[item.subject + 1] = Point{origin_.x + inner.x, origin_.y + inner.y};
                const Rect anchor = turned({inner.x, inner.y});
                geometry_.frameAnchors[item.subject] = {anchor.x, anchor.y};
            } else if (item.kind == Kind::SourceStub || item.kind == Kind::TargetStub) {
                stubOf_[index] = nextIndex(geometry_.stubs);
                geometry_.stubs.push_back({.rect = rect, .isAtSource = item.kind == Kind::SourceStub});
            }
        }
    }

    double centreOf(std::uint32_t vertex, const Level::Arc& arc) const {
        return vertex == arc.from ? placed_->portOf(vertex, arc.source, false, levels_)
                                  : placed_->centres[vertex];
    }

    /// By arc: where it meets its target. The arrows into a box stand side by side, in the order they come
    /// from.
    std::vector<double> arrivals() const {
        const Level& level = placed_->level;
        std::vector<double> arrival(level.arcs.size());
        std::vector<std::pair<std::uint32_t, std::pair<double, std::uint32_t>>> entries;
        for (const Lattice::Bus& bus : placed_->lattice.buses) {
            for (const std::uint32_t index : bus.arcs) {
                const Level::Arc& arc = level.arcs[index];
                const std::uint32_t branch = placed_->branchVertex(bus, arc);
                arrival[index] = placed_->portOf(arc.to, arc.source, true, levels_);
                if (level.items[arc.to].kind == Kind::Box && placed_->isPlaced(branch) &&
                    placed_->isPlaced(arc.to))
                    entries.emplace_back(arc.to, std::pair(centreOf(branch, arc), index));
            }
        }
        const Adjacency<std::pair<double, std::uint32_t>> byTarget(level.items.size(), entries);
        std::vector<std::pair<double, std::uint32_t>> incoming;
        for (std::uint32_t item = 0; item < level.items.size(); ++item) {
            if (byTarget[item].size() < 2)
                continue;
            incoming.assign(byTarget[item].begin(), byTarget[item].end());
            std::ranges::sort(incoming);
            const double centre = placed_->centres[item];
            const auto straight = std::ranges::find_if(
                incoming, [&](const auto& entry) { return std::abs(entry.first - centre) < 2; });
            const auto last = static_cast<double>(incoming.size() - 1);
            const double middle =
                straight != incoming.end() ? static_cast<double>(straight - incoming.begin()) : last / 2;
            const double room =
                std::max(sketch_.boxes[level.items[item].subject].inletRoom / 2 - cornerRoom, 4.0);
            const double step = std::min(arrowSpacing, room / std::max(middle, last - middle));
            for (std::size_t place = 0; place < incoming.size(); ++place)
                arrival[incoming[place].second] = centre + (static_cast<double>(place) - middle) * step;
        }
        return arrival;
    }

    void beginWire(std::uint32_t upstream, Point start) {
        geometry_.wires.push_back({nextIndex(geometry_.knots), 0, upstream, false});
        extendWire(start);
    }

    void extendWire(Point to) {
        const Rect knot = turned({to.x, to.y});
        std::uint32_t& count = geometry_.wires.back().knotCount;
        if (count > 0 && to.y == lastKnots_[1].y)
            return;
        if (count >= 2 && to.x == lastKnots_[1].x && to.x == lastKnots_[0].x) {
            geometry_.knots.back() = {knot.x, knot.y};
            lastKnots_[1] = to;
            return;
        }
        geometry_.knots.push_back({knot.x, knot.y});
        lastKnots_ = {lastKnots_[1], to};
        ++count;
    }

    /// Wires run straight through each rank and swing only in the gaps, where no box is.
    void addBus(const Lattice::Bus& bus, const std::vector<double>& arrival,
                std::vector<std::uint32_t>& wireOfArc) {
        const Level& level = placed_->level;
        const Level::Arc& first = level.arcs[bus.arcs.front()];
        if (!placed_->isPlaced(first.from))
            return;
        const auto footOf = [&](std::uint32_t vertex) {
            return Point{centreOf(vertex, first), placed_->bottoms[placed_->lattice.vertices[vertex].rank]};
        };
        const Rect origin = placed_->rectOf(first.from);
        Point start{centreOf(first.from, first), origin.y + origin.height};
        std::uint32_t tip = first.from;
        std::uint32_t trunk = noIndex;
        for (std::size_t place = 0; place < bus.arcs.size(); ++place) {
            const Level::Arc& arc = level.arcs[bus.arcs[place]];
            const std::uint32_t branch = placed_->branchVertex(bus, arc);
            if (!placed_->isPlaced(arc.to))
                return;
            beginWire(trunk, start);
            extendWire(footOf(tip));
            while (tip != branch) {
                tip = tip == first.from ? bus.firstWaypoint : tip + 1;
                if (!placed_->isPlaced(tip))
                    return;
                extendWire({placed_->centres[tip], placed_->tops[placed_->lattice.vertices[tip].rank]});
                extendWire(footOf(tip));
            }
            // What has been run so far is shared with the arcs still to come.
            if (place + 1 < bus.arcs.size() && geometry_.wires.back().knotCount > 1) {
                trunk = nextIndex(geometry_.wires) - 1;
                start = footOf(tip);
                beginWire(trunk, start);
            }
            extendWire({arrival[bus.arcs[place]], placed_->tops[level.items[arc.to].rank]});
            geometry_.wires.back().hasArrow =
                level.items[arc.to].kind == Kind::Box || level.items[arc.to].kind == Kind::SourceStub;
            wireOfArc[bus.arcs[place]] = nextIndex(geometry_.wires) - 1;
        }
    }

    void addWires() {
        const Level& level = placed_->level;
        const std::vector<double> arrival = arrivals();
        std::vector<std::uint32_t> wireOfArc(level.arcs.size(), noIndex);
        for (const Lattice::Bus& bus : placed_->lattice.buses)
            addBus(bus, arrival, wireOfArc);
        for (const auto& [link, arc] : level.linkArcs) {
            if (wireOfArc[arc] != noIndex)
                linkWires_.emplace_back(link, wireOfArc[arc]);
            for (const std::uint32_t index : {stubOf_[level.arcs[arc].from], stubOf_[level.arcs[arc].to]}) {
                if (index == noIndex)
                    continue;
                Geometry::Stub& stub = geometry_.stubs[index];
                if (stub.linkCount++ == 0) {
                    stub.link = link;
                    stub.wire = wireOfArc[arc];
                }
            }
        }
    }

    const Sketch& sketch_;
    std::span<const PlacedLevel> levels_;
    std::vector<std::optional<Point>> origins_;
    Geometry geometry_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> linkWires_;

    // Of the level being added.
    const PlacedLevel* placed_ = nullptr;
    Point origin_;
    std::vector<std::uint32_t> stubOf_;
    std::array<Point, 2> lastKnots_;
};

} // namespace

Geometry wholeGeometry(const Sketch& sketch, std::span<const PlacedLevel> levels) {
    return Assembler(sketch, levels).run();
}

} // namespace opscope
