#include "core/layout/wiring.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace opscope {
namespace {

using Kind = Level::Item::Kind;

constexpr double tapOffset = 6;

/// Draws wires in a level's coordinates, one at a time.
class WirePen {
public:
    WirePen(Flow flow, Point origin, Geometry& geometry)
        : flow_(flow), origin_(origin), geometry_(geometry) {}

    std::uint32_t current() const { return nextIndex(geometry_.wires) - 1; }
    Point tip() const { return lastKnots_[1]; }
    Geometry::Wire& wire(std::uint32_t index) { return geometry_.wires[index]; }

    void begin(std::uint32_t upstream, Point start) {
        geometry_.wires.push_back({.firstKnot = nextIndex(geometry_.knots), .upstream = upstream});
        extend(start);
    }

    void extend(Point to) {
        const Point moved{to.x + origin_.x, to.y + origin_.y};
        const Point knot = flow_ == Flow::TopDown ? moved : Point{moved.y, moved.x};
        std::uint32_t& count = geometry_.wires.back().knotCount;
        if (count > 0 && to.x == tip().x && to.y == tip().y)
            return;
        if (count >= 2 && to.x == tip().x && to.x == lastKnots_[0].x) {
            geometry_.knots.back() = knot;
            lastKnots_[1] = to;
            return;
        }
        geometry_.knots.push_back(knot);
        lastKnots_ = {tip(), to};
        ++count;
    }

    /// Ends the wire so that others can branch from it. One without a length is dropped for its upstream.
    std::uint32_t endAtFork() {
        if (geometry_.wires.back().knotCount > 1)
            return current();
        const std::uint32_t upstream = geometry_.wires.back().upstream;
        geometry_.wires.pop_back();
        geometry_.knots.pop_back();
        return upstream;
    }

    /// Draws a rail from the stem out to both sides, in pieces, so that a link lights up only its own way.
    /// Gives the piece that ends at each tap.
    std::vector<std::uint32_t> drawRail(std::uint32_t stem, Point root, std::span<const double> taps) {
        std::vector<std::size_t> outward(taps.size());
        std::iota(outward.begin(), outward.end(), 0);
        std::ranges::sort(
            outward, {}, [&](std::size_t tap) { return std::pair(std::abs(taps[tap] - root.x), taps[tap]); });
        std::vector<std::uint32_t> pieces(taps.size());
        std::array sides{std::pair(stem, root.x), std::pair(stem, root.x)};
        for (const std::size_t tap : outward) {
            auto& [piece, reach] = sides[taps[tap] < root.x ? 0 : 1];
            if (taps[tap] != reach) {
                begin(piece, {reach, root.y});
                extend({taps[tap], root.y});
                piece = current();
                reach = taps[tap];
            }
            pieces[tap] = piece;
        }
        return pieces;
    }

private:
    Flow flow_;
    Point origin_;
    Geometry& geometry_;
    std::array<Point, 2> lastKnots_;
};

/// Wires run straight through each rank and swing only in the gaps, where no box is.
class Wirer {
public:
    Wirer(const Sketch& sketch, const PlacedLevel& placed, std::span<const PlacedLevel> all, WirePen pen)
        : sketch_(sketch),
          placed_(placed),
          level_(placed.level),
          lattice_(placed.lattice),
          all_(all),
          pen_(pen),
          wires_(level_.arcs.size()),
          arrivals_(level_.arcs.size()) {}

    std::vector<ArcWires> run() {
        placeArrivals();
        for (const Lattice::Collector& collector : lattice_.collectors)
            addCollector(collector);
        for (std::uint32_t bus = 0; bus < lattice_.buses.size(); ++bus)
            addBus(bus);
        for (const auto& [vertex, merger] : mergers_)
            addMerger(vertex, merger);
        return std::move(wires_);
    }

private:
    /// A rail on which arcs merge.
    struct Merger {
        double stem = 0;
        std::vector<std::uint32_t> arcs;
        std::vector<double> taps;
    };

    /// Where an arrow comes from, and where it is to be noted where it lands.
    using Arrow = std::pair<double, double*>;

    std::uint32_t rankOf(std::uint32_t vertex) const { return lattice_.vertices[vertex].rank; }
    Point headOf(std::uint32_t vertex) const {
        return {placed_.centres[vertex], placed_.tops[rankOf(vertex)]};
    }
    Point footOf(std::uint32_t vertex) const {
        return {placed_.centres[vertex], placed_.bottoms[rankOf(vertex)]};
    }

    bool merges(std::uint32_t bus, std::uint32_t end) const {
        return placed_.rails.merging.contains(end) &&
               !placed_.rails.spreading.contains({bus, rankOf(end) - 1});
    }

    void placeArrivals() {
        std::vector<std::pair<std::uint32_t, Arrow>> arrows;
        const auto addArrow = [&](std::uint32_t end, double from, double& arrival) {
            if (!lattice_.isWaypoint(end) && level_.items[end].kind == Kind::Box && !std::isnan(from) &&
                placed_.isPlaced(end))
                arrows.push_back({end, {from, &arrival}});
        };
        for (std::uint32_t bus = 0; bus < lattice_.buses.size(); ++bus) {
            for (const std::uint32_t arc : lattice_.buses[bus].arcs) {
                const Hop hop = placed_.lastHopOf(bus, arc, all_);
                arrivals_[arc] = hop.to;
                if (!merges(bus, lattice_.ends[arc]))
                    addArrow(lattice_.ends[arc], hop.from, arrivals_[arc]);
            }
        }
        for (const auto& [vertex, track] : placed_.rails.merging)
            addArrow(vertex, placed_.centres[vertex], mergers_[vertex].stem = placed_.centres[vertex]);
        for (const Lattice::Collector& collector : lattice_.collectors)
            addArrow(collector.target, placed_.centres[collector.endWaypoint - 1],
                     collectorArrivals_[collector.target] = placed_.centres[collector.target]);

        const Adjacency<Arrow> byBox(level_.items.size(), arrows);
        for (std::uint32_t item = 0; item < level_.items.size(); ++item) {
            if (byBox[item].size() > 1)
                spreadArrows(item, {byBox[item].begin(), byBox[item].end()});
        }
    }

    /// The arrows into a box stand side by side, in the order they come from.
    void spreadArrows(std::uint32_t item, std::vector<Arrow> arrows) const {
        std::ranges::stable_sort(arrows, {}, &Arrow::first);
        const double centre = placed_.centres[item];
        const auto straight = std::ranges::find_if(
            arrows, [&](const Arrow& arrow) { return std::abs(arrow.first - centre) < 2; });
        const auto last = static_cast<double>(arrows.size() - 1);
        const double middle =
            straight != arrows.end() ? static_cast<double>(straight - arrows.begin()) : last / 2;
        const double room =
            std::max(sketch_.boxes[level_.items[item].subject].inletRoom / 2 - cornerRoom, 4.0);
        const double step = std::min(arrowSpacing, room / std::max(middle, last - middle));
        for (std::size_t place = 0; place < arrows.size(); ++place)
            *arrows[place].second = centre + (static_cast<double>(place) - middle) * step;
    }

    /// A new wire starts wherever arcs join, so that a link lights up only what lies below it.
    void addCollector(const Lattice::Collector& collector) {
        bool isOpen = false;
        for (std::uint32_t waypoint = collector.firstWaypoint; waypoint < collector.endWaypoint; ++waypoint) {
            const bool continues = std::exchange(isOpen, placed_.isPlaced(waypoint));
            if (!isOpen)
                continue;
            if (continues)
                pen_.extend(headOf(waypoint));
            if (!continues || lattice_.vertices[waypoint].isJunction) {
                pen_.begin(noIndex, headOf(waypoint));
                junctionWires_[waypoint] = pen_.current();
                if (continues)
                    pen_.wire(pen_.current() - 1).upstream = pen_.current();
            }
            pen_.extend(footOf(waypoint));
        }
        if (isOpen && placed_.isPlaced(collector.target)) {
            pen_.extend({collectorArrivals_.at(collector.target), headOf(collector.target).y});
            pen_.wire(pen_.current()).hasArrow = true;
        }
    }

    void addBus(std::uint32_t index) {
        const Lattice::Bus& bus = lattice_.buses[index];
        const Level::Arc& first = level_.arcs[bus.arcs.front()];
        if (!placed_.isPlaced(first.from))
            return;
        const Rect origin = placed_.rectOf(first.from);
        pen_.begin(noIndex,
                   {placed_.portOf(first.from, first.source, false, all_), origin.y + origin.height});
        std::span<const std::uint32_t> left = bus.arcs;
        for (std::uint32_t rank = rankOf(first.from), next = bus.firstWaypoint; !left.empty();
             ++rank, ++next) {
            pen_.extend({pen_.tip().x, placed_.bottoms[rank]});
            const auto later = std::ranges::find_if(
                left, [&](std::uint32_t arc) { return rankOf(lattice_.ends[arc]) > rank + 1; });
            const std::span<const std::uint32_t> ending(left.begin(), later);
            left = {later, left.end()};
            if (!placed_.isPlaced(left.empty() ? lattice_.ends[ending.front()] : next))
                return;
            crossGap(index, rank, ending, left.empty() ? noIndex : next);
        }
    }

    /// Takes the bus from the foot of a rank to the ends of some arcs, and last to its `onward` waypoint.
    void crossGap(std::uint32_t bus, std::uint32_t rank, std::span<const std::uint32_t> ending,
                  std::uint32_t onward) {
        taps_.clear();
        for (const std::uint32_t arc : ending)
            taps_.push_back(arrivals_[arc]);
        if (onward != noIndex)
            taps_.push_back(placed_.centres[onward]);
        const auto rail = placed_.rails.spreading.find({bus, rank});
        const bool hasRail = rail != placed_.rails.spreading.end();
        if (hasRail)
            pen_.extend({pen_.tip().x, placed_.trackLevel(rank, rail->second)});

        const Point fork = pen_.tip();
        const bool forks = taps_.size() > 1;
        const std::uint32_t stem = forks ? pen_.endAtFork() : noIndex;
        const std::vector<std::uint32_t> pieces =
            forks && hasRail ? pen_.drawRail(stem, fork, taps_) : std::vector<std::uint32_t>();
        for (std::size_t tap = 0; tap < taps_.size(); ++tap) {
            const Point start = hasRail ? Point{taps_[tap], fork.y} : fork;
            if (forks)
                pen_.begin(hasRail ? pieces[tap] : stem, start);
            else
                pen_.extend(start);
            if (tap < ending.size())
                endArc(bus, ending[tap], forks && !hasRail);
            else
                pen_.extend(headOf(onward));
        }
    }

    void endArc(std::uint32_t bus, std::uint32_t arc, bool hasSiblings) {
        const std::uint32_t end = lattice_.ends[arc];
        wires_[arc].leaving = pen_.current();
        if (merges(bus, end)) {
            // It steps aside, or it could not be told from a wire that only crosses the rail.
            const double aside = hasSiblings ? std::copysign(tapOffset, arrivals_[arc] - pen_.tip().x) : 0;
            pen_.extend(
                {pen_.tip().x + aside, placed_.trackLevel(rankOf(end) - 1, placed_.rails.merging.at(end))});
            mergers_[end].arcs.push_back(arc);
            mergers_[end].taps.push_back(pen_.tip().x);
            return;
        }
        pen_.extend({arrivals_[arc], headOf(end).y});
        if (lattice_.isWaypoint(end))
            wires_[arc].merging = junctionWires_.at(end);
        else
            pen_.wire(pen_.current()).hasArrow =
                level_.items[end].kind == Kind::Box || level_.items[end].kind == Kind::SourceStub;
    }

    void addMerger(std::uint32_t vertex, const Merger& merger) {
        const Point root{merger.stem,
                         placed_.trackLevel(rankOf(vertex) - 1, placed_.rails.merging.at(vertex))};
        pen_.begin(lattice_.isWaypoint(vertex) ? junctionWires_.at(vertex) : noIndex, root);
        pen_.extend({root.x, headOf(vertex).y});
        pen_.wire(pen_.current()).hasArrow = !lattice_.isWaypoint(vertex);
        const std::vector<std::uint32_t> pieces = pen_.drawRail(pen_.current(), root, merger.taps);
        for (std::size_t tap = 0; tap < pieces.size(); ++tap)
            wires_[merger.arcs[tap]].merging = pieces[tap];
    }

    const Sketch& sketch_;
    const PlacedLevel& placed_;
    const Level& level_;
    const Lattice& lattice_;
    std::span<const PlacedLevel> all_;
    WirePen pen_;
    /// By arc.
    std::vector<ArcWires> wires_;
    std::vector<double> arrivals_;
    /// By vertex.
    std::map<std::uint32_t, double> collectorArrivals_;
    std::map<std::uint32_t, std::uint32_t> junctionWires_;
    std::map<std::uint32_t, Merger> mergers_;
    std::vector<double> taps_;
};

} // namespace

std::vector<ArcWires> runWires(const Sketch& sketch, const PlacedLevel& placed,
                               std::span<const PlacedLevel> all, Point origin, Geometry& geometry) {
    return Wirer(sketch, placed, all, WirePen(sketch.flow, origin, geometry)).run();
}

} // namespace opscope
