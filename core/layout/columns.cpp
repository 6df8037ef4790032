#include "core/layout/columns.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

namespace opscope {
namespace {

constexpr double laneSpacing = 7;
/// Between a column and the nearest wire that returns.
constexpr double laneMargin = 12;
constexpr double endless = std::numeric_limits<double>::infinity();

void transpose(Geometry& geometry) {
    const auto turn = [](Rect& rect) { rect = {rect.y, rect.x, rect.height, rect.width}; };
    std::ranges::for_each(geometry.boxes, turn);
    std::ranges::for_each(geometry.frames, turn);
    std::ranges::for_each(geometry.stubs, turn, &Geometry::Stub::rect);
    turn(geometry.bounds);
    for (std::vector<Point>* points : {&geometry.knots, &geometry.frameAnchors}) {
        for (Point& point : *points)
            std::swap(point.x, point.y);
    }
}

/// What lies between two places where the picture can be cut: a gap, and the boxes below it.
struct Band {
    double top = 0;
    double bottom = 0;
    /// Where its gap ends.
    double firstBox = 0;
    double left = endless;
    double right = -endless;
    /// Where wires cross its top, each with the leftmost and rightmost place that it goes on to.
    std::map<double, std::pair<double, double>> crossings;

    void reach(double x) {
        left = std::min(left, x);
        right = std::max(right, x);
    }
    /// Where a wire that is cut at `x` comes in.
    double landingOf(double x) const { return std::midpoint(crossings.at(x).first, crossings.at(x).second); }
    /// The room that the wires take which return to its top.
    double laneRoom() const {
        return crossings.empty() ? 0 : laneMargin + laneSpacing * static_cast<double>(crossings.size() - 1);
    }
};

/// The band that has `y` within it or at its foot.
std::size_t bandAt(std::span<const Band> bands, double y) {
    const auto found = std::ranges::lower_bound(bands, y, {}, &Band::bottom);
    return std::min(static_cast<std::size_t>(found - bands.begin()), bands.size() - 1);
}

std::vector<Band> bandsOf(const Geometry& geometry) {
    std::vector<Rect> solids = geometry.boxes;
    solids.insert(solids.end(), geometry.frames.begin(), geometry.frames.end());
    std::ranges::transform(geometry.stubs, std::back_inserter(solids), &Geometry::Stub::rect);
    std::ranges::sort(solids, {}, &Rect::y);
    std::vector<Band> bands;
    for (const Rect& rect : solids) {
        // An input or output alone would make a poor column.
        constexpr double shortestEnd = 60;
        const bool isNearEnd = std::min(rect.y - geometry.bounds.y,
                                        geometry.bounds.y + geometry.bounds.height - rect.y) < shortestEnd;
        if (bands.empty() || (rect.y > bands.back().bottom && !isNearEnd))
            bands.push_back({bands.empty() ? geometry.bounds.y : bands.back().bottom, 0, rect.y});
        bands.back().bottom = std::max(bands.back().bottom, rect.y + rect.height);
        bands.back().reach(rect.x);
        bands.back().reach(rect.x + rect.width);
    }
    for (const Geometry::Wire& wire : geometry.wires) {
        const std::span<const Point> knots = geometry.knotsOf(wire);
        for (std::size_t place = 1; place < knots.size(); ++place) {
            const std::size_t last = bandAt(bands, knots[place].y);
            for (std::size_t band = bandAt(bands, knots[place - 1].y) + 1; band <= last; ++band) {
                const double goal = band == last ? knots[place].x : knots[place - 1].x;
                auto& [left, right] =
                    bands[band].crossings.try_emplace(knots[place - 1].x, goal, goal).first->second;
                left = std::min(left, goal);
                right = std::max(right, goal);
                bands[band].reach(goal);
            }
            bands[last].reach(knots[place].x);
        }
    }
    return bands;
}

/// The first band of each column. The best cuts leave the least width, cut few wires and make even columns.
std::vector<std::size_t> columnStarts(std::span<const Band> bands, double height) {
    constexpr double costOfWire = 60;
    constexpr double costOfUnevenness = 60;
    for (const Band& band : bands)
        height = std::max(height, band.bottom - band.top);
    std::vector<double> costs(bands.size() + 1, endless);
    std::vector<std::size_t> starts(bands.size() + 1);
    costs.front() = 0;
    for (std::size_t end = 1; end <= bands.size(); ++end) {
        Band column;
        for (std::size_t first = end; first-- > 0;) {
            if (bands[end - 1].bottom - bands[first].top > height)
                break;
            const double length = bands[end - 1].bottom - bands[first].top + bands[first].laneRoom() +
                                  (end < bands.size() ? bands[end].laneRoom() : 0);
            column.reach(bands[first].left);
            column.reach(bands[first].right);
            // One that is too long with its lanes is a last resort.
            const double cost = costs[first] + column.right - column.left + 2 * laneMargin +
                                costOfWire * static_cast<double>(bands[first].crossings.size()) +
                                costOfUnevenness * std::pow(length / height, 2) +
                                (length > height ? 10 * height : 0);
            if (cost < costs[end]) {
                costs[end] = cost;
                starts[end] = first;
            }
        }
    }
    std::vector<std::size_t> firsts;
    for (std::size_t end = bands.size(); end > 0; end = starts[end])
        firsts.push_back(starts[end]);
    std::ranges::reverse(firsts);
    return firsts;
}

class Wrapper {
public:
    /// Here a band is a whole column.
    Wrapper(Geometry& geometry, std::vector<Band> columns)
        : geometry_(geometry), columns_(std::move(columns)) {
        double topRoom = 0;
        for (const Band& column : columns_)
            topRoom = std::max(topRoom, column.laneRoom() - laneMargin);
        geometry_.bounds = {};
        for (std::size_t place = 0; place < columns_.size(); ++place) {
            const Band& column = columns_[place];
            const double left =
                place == 0 ? 0 : geometry_.bounds.width + column.laneRoom() + 1.5 * laneMargin;
            const double top = place == 0 ? 0 : topRoom + laneMargin / 2;
            shifts_.push_back({std::round(left - column.left), std::round(top - column.top)});
            const double footRoom = place + 1 < columns_.size() ? columns_[place + 1].laneRoom() : 0;
            geometry_.bounds.width = column.right + shifts_.back().x;
            geometry_.bounds.height =
                std::max(geometry_.bounds.height, column.bottom + shifts_.back().y + footRoom);
        }
    }

    void run() {
        const auto move = [&](auto& thing, double y) {
            const Point& shift = shifts_[bandAt(columns_, y)];
            thing.x += shift.x;
            thing.y += shift.y;
        };
        const auto moveRect = [&](Rect& rect) { move(rect, rect.y); };
        std::ranges::for_each(geometry_.boxes, moveRect);
        std::ranges::for_each(geometry_.frames, moveRect);
        std::ranges::for_each(geometry_.stubs, moveRect, &Geometry::Stub::rect);
        for (Point& anchor : geometry_.frameAnchors)
            move(anchor, anchor.y);
        const Geometry before = geometry_;
        geometry_.knots.clear();
        for (std::uint32_t wire = 0; wire < before.wires.size(); ++wire)
            rewire(wire, before.knotsOf(before.wires[wire]));
    }

private:
    Point placed(const Point& point, std::size_t column) const {
        return {point.x + shifts_[column].x, point.y + shifts_[column].y};
    }

    Geometry::Wire wireThrough(const std::vector<Point>& knots, std::uint32_t upstream) {
        const Geometry::Wire wire{nextIndex(geometry_.knots), nextIndex(knots), upstream};
        geometry_.knots.insert(geometry_.knots.end(), knots.begin(), knots.end());
        return wire;
    }

    /// The wire that goes on from `knots` to the top of `column`. Wires that cross at one place share it. The
    /// rightmost takes the innermost lane, so none cross each other.
    std::uint32_t returnTo(std::size_t column, double x, std::vector<Point> knots, std::uint32_t upstream) {
        const auto [known, isNew] = returns_.try_emplace({column, x});
        if (!isNew)
            return known->second;
        const Band& next = columns_[column];
        const Point foot = placed({x, next.top}, column - 1);
        const Point top = placed({next.landingOf(x), next.top}, column);
        if (knots.back().y < foot.y)
            knots.push_back(foot);
        if (knots.size() > 1) {
            geometry_.wires.push_back(wireThrough(knots, upstream));
            upstream = nextIndex(geometry_.wires) - 1;
        }
        const auto fromLeft =
            static_cast<double>(std::distance(next.crossings.begin(), next.crossings.find(x)));
        const double out =
            laneMargin + laneSpacing * (static_cast<double>(next.crossings.size()) - 1 - fromLeft);
        const double lane = columns_[column - 1].right + shifts_[column - 1].x + out + laneMargin / 4;
        const double over = top.y - laneMargin / 2 - laneSpacing * fromLeft;
        geometry_.wires.push_back(wireThrough(
            {foot, {foot.x, foot.y + out}, {lane, foot.y + out}, {lane, over}, {top.x, over}, top},
            upstream));
        geometry_.wires.back().isReturn = true;
        return known->second = nextIndex(geometry_.wires) - 1;
    }

    /// Links and other wires name a wire by its end, so its last piece keeps its index.
    void rewire(std::uint32_t index, std::span<const Point> knots) {
        const Geometry::Wire whole = geometry_.wires[index];
        std::size_t column = bandAt(columns_, knots.front().y);
        std::uint32_t upstream = whole.upstream;
        std::vector<Point> piece{placed(knots.front(), column)};
        for (std::size_t place = 1; place < knots.size(); ++place) {
            while (column < bandAt(columns_, knots[place].y)) {
                upstream = returnTo(++column, knots[place - 1].x, piece, upstream);
                piece = {
                    placed({columns_[column].landingOf(knots[place - 1].x), columns_[column].top}, column)};
                if (knots[place].y > columns_[column].firstBox)
                    piece.push_back(placed({knots[place - 1].x, columns_[column].firstBox}, column));
            }
            piece.push_back(placed(knots[place], column));
        }
        geometry_.wires[index] = wireThrough(piece, upstream);
        geometry_.wires[index].hasArrow = whole.hasArrow;
    }

    Geometry& geometry_;
    std::vector<Band> columns_;
    std::vector<Point> shifts_;
    std::map<std::pair<std::size_t, double>, std::uint32_t> returns_;
};

std::size_t wrapDownward(Geometry& geometry, double height) {
    if (geometry.bounds.height <= height)
        return 0;
    const std::vector<Band> bands = bandsOf(geometry);
    const std::vector<std::size_t> starts = columnStarts(bands, height);
    std::vector<Band> columns;
    for (std::size_t place = 0; place < bands.size(); ++place) {
        if (std::ranges::binary_search(starts, place))
            columns.push_back(bands[place]);
        columns.back().bottom = bands[place].bottom;
        columns.back().reach(bands[place].left);
        columns.back().reach(bands[place].right);
    }
    std::size_t cutWires = 0;
    for (const Band& column : columns)
        cutWires = std::max(cutWires, column.crossings.size());
    if (columns.size() > 1)
        Wrapper(geometry, std::move(columns)).run();
    return cutWires;
}

} // namespace

std::size_t wrapIntoColumns(Geometry& geometry, Flow flow, Extent page) {
    if (flow == Flow::TopDown)
        return wrapDownward(geometry, page.height);
    transpose(geometry);
    const std::size_t cutWires = wrapDownward(geometry, page.width);
    transpose(geometry);
    return cutWires;
}

} // namespace opscope
