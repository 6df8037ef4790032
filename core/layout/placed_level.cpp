#include "core/layout/placed_level.h"

#include "core/layout/straightening.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

using Kind = Level::Item::Kind;

constexpr double boxMargin = 20;
constexpr double wireMargin = 12;
constexpr double framePadding = 8;
constexpr double portGap = 14;
/// A gap grows with how far its wires swing sideways, so that they do not run flat.
constexpr double gapPerSwing = 0.09;
constexpr double widestGap = 260;
constexpr double trackMargin = 20;
constexpr double trackSpacing = 12;
/// A stub with many sources shows their number.
constexpr double countStubWidth = 80;

Extent inFlow(Extent size, Flow flow) {
    return flow == Flow::TopDown ? size : Extent{size.height, size.width};
}

} // namespace

void PlacedLevel::prepare(const Sketch& sketch, std::span<const PlacedLevel> all) {
    rankGap_ = sketch.rankGap;
    sizes_.assign(level.items.size(), {});
    offsets_.assign(level.items.size(), 0);
    breadths_.assign(lattice.vertices.size(), wireMargin);
    for (std::uint32_t index = 0; index < level.items.size(); ++index) {
        const Level::Item& item = level.items[index];
        if (item.kind == Kind::Entry || item.kind == Kind::Exit) {
            ports_[{item.subject, item.kind == Kind::Entry}] = index;
            continue;
        }
        if (item.kind == Kind::Frame) {
            const Rect& inner = all[item.subject + 1].bounds;
            sizes_[index] = {inner.width, inner.height};
            // On the spine, a frame hangs by its own spine and not by its middle.
            offsets_[index] = item.onSpine ? inner.x + inner.width / 2 : 0;
        } else {
            const Sketch::Box& box = sketch.boxes[item.subject];
            const Extent stubSize{item.hasManySources ? countStubWidth : box.stubSize.width,
                                  box.stubSize.height};
            sizes_[index] = inFlow(item.kind == Kind::Box ? box.size : stubSize, sketch.flow);
        }
        breadths_[index] = sizes_[index].width + 2 * std::abs(offsets_[index]) + boxMargin;
    }
    slices = sliceUp(lattice, breadths_);
}

void PlacedLevel::settle(Flow flow, Extent titleSize, std::span<const PlacedLevel> all) {
    centres = joinSlices(lattice, breadths_, slices);
    straightenBuses(lattice, breadths_, centres);
    // Several slices may be previewed one by one, and must not flip while they are looked at.
    if (slices.size() == 1)
        faceInnerPorts(all);
    rails = Rails(placedHops(all), level.rankCount);
    stackRanks(flow == Flow::TopDown ? titleSize.height : 0);

    double left = std::numeric_limits<double>::infinity();
    double right = -left;
    double firstEntry = left;
    for (std::uint32_t vertex = 0; vertex < centres.size(); ++vertex) {
        if (!isPlaced(vertex))
            continue;
        const Rect rect = lattice.isWaypoint(vertex) ? Rect{centres[vertex]} : rectOf(vertex);
        left = std::min(left, rect.x);
        right = std::max(right, rect.x + rect.width);
        if (!lattice.isWaypoint(vertex) && level.items[vertex].kind == Kind::Entry)
            firstEntry = std::min(firstEntry, rect.x);
    }
    if (left > right)
        left = right = 0;
    if (level.isFramed) {
        left -= 2 * framePadding;
        right += 2 * framePadding;
        // The title stands in the top left corner, clear of the wires that come in.
        if (flow == Flow::TopDown) {
            left = std::min({left, firstEntry - titleSize.width, right - titleSize.width});
        } else {
            left -= titleSize.height - framePadding;
            tops.back() = bottoms.back() = std::max(bottoms.back(), titleSize.width);
        }
    }
    bounds = {left, 0, right - left, bottoms.back()};
}

Hop PlacedLevel::lastHopOf(std::uint32_t bus, std::uint32_t arc, std::span<const PlacedLevel> all) const {
    const Level::Arc& drawn = level.arcs[arc];
    const std::uint32_t end = lattice.ends[arc];
    const std::uint32_t rank = lattice.vertices[end].rank - 1;
    const std::uint32_t passed = rank - level.items[drawn.from].rank;
    const bool canMerge = lattice.isWaypoint(end) || level.items[end].kind == Kind::Box;
    return {rank, bus, canMerge ? end : noIndex,
            passed == 0 ? portOf(drawn.from, drawn.source, false, all)
                        : centres[lattice.buses[bus].firstWaypoint + passed - 1],
            canMerge ? centres[end] : portOf(end, drawn.source, true, all)};
}

std::vector<Hop> PlacedLevel::placedHops(std::span<const PlacedLevel> all) const {
    std::vector<Hop> hops;
    for (std::uint32_t index = 0; index < lattice.buses.size(); ++index) {
        const Lattice::Bus& bus = lattice.buses[index];
        const Level::Arc& first = level.arcs[bus.arcs.front()];
        double from = portOf(first.from, first.source, false, all);
        std::uint32_t waypoint = bus.firstWaypoint;
        for (const std::uint32_t arc : bus.arcs) {
            const Hop last = lastHopOf(index, arc, all);
            for (; waypoint < bus.endWaypoint && lattice.vertices[waypoint].rank <= last.rank; ++waypoint) {
                hops.push_back(
                    {lattice.vertices[waypoint].rank - 1, index, noIndex, from, centres[waypoint]});
                from = centres[waypoint];
            }
            hops.push_back(last);
        }
    }
    for (const auto& [target, first, end] : lattice.collectors) {
        for (std::uint32_t waypoint = first; waypoint < end; ++waypoint)
            hops.push_back({.rank = lattice.vertices[waypoint].rank,
                            .from = centres[waypoint],
                            .to = centres[waypoint + 1 < end ? waypoint + 1 : target]});
    }
    std::erase_if(hops, [](const Hop& hop) { return std::isnan(hop.from) || std::isnan(hop.to); });
    return hops;
}

/// dot sees a frame as a plain box, so the wires may come in the opposite order to its ports. Then the
/// level's mirror image suits them better.
void PlacedLevel::faceInnerPorts(std::span<const PlacedLevel> all) {
    const auto totalSwing = [&] {
        double total = 0;
        for (std::uint32_t bus = 0; bus < lattice.buses.size(); ++bus) {
            for (const std::uint32_t arc : lattice.buses[bus].arcs) {
                const Hop hop = lastHopOf(bus, arc, all);
                total += std::pow(hop.to - hop.from, 2);
            }
        }
        return total;
    };
    const auto mirror = [&] { std::ranges::transform(centres, centres.begin(), std::negate<>()); };
    const double asPlaced = totalSwing();
    mirror();
    if (totalSwing() >= asPlaced)
        mirror();
}

void PlacedLevel::stackRanks(double firstGap) {
    tops.assign(level.rankCount, 0);
    bottoms.assign(level.rankCount, 0);
    double y = 0;
    for (std::uint32_t rank = 0; rank < level.rankCount; ++rank) {
        tops[rank] = y;
        double length = level.isFramed && rank == 0 ? std::max(firstGap - portGap, 0.0) : 0;
        for (const std::uint32_t vertex : lattice.verticesByRank[rank])
            length = std::max(length, lattice.isWaypoint(vertex) ? 0 : sizes_[vertex].height);
        bottoms[rank] = y + length;
        const bool atPorts = level.isFramed && (rank == 0 || rank + 2 == level.rankCount);
        const auto [trackCount, swing] = rails.gaps[rank];
        const double forCurves = std::min((atPorts ? portGap : rankGap_) + swing * gapPerSwing, widestGap);
        const double forRails = trackCount == 0 ? 0 : 2 * trackMargin + (trackCount - 1) * trackSpacing;
        y = bottoms[rank] + std::round(std::max(forCurves, forRails));
    }
}

double PlacedLevel::trackLevel(std::uint32_t rank, std::uint32_t track) const {
    return tops[rank + 1] - trackMargin - track * trackSpacing;
}

bool PlacedLevel::isPlaced(std::uint32_t vertex) const {
    return !std::isnan(centres[vertex]);
}

Rect PlacedLevel::rectOf(std::uint32_t item) const {
    const Extent& size = sizes_[item];
    const std::uint32_t rank = level.items[item].rank;
    // A stub keeps close to the box that it leads into.
    const double y = level.items[item].kind == Kind::TargetStub ? bottoms[rank] - size.height : tops[rank];
    return {centres[item] + offsets_[item] - size.width / 2, y, size.width, size.height};
}

Point PlacedLevel::originOf(std::uint32_t item, std::span<const PlacedLevel> all) const {
    return {centres[item] + offsets_[item] - sizes_[item].width / 2 -
                all[level.items[item].subject + 1].bounds.x,
            tops.empty() ? 0 : tops[level.items[item].rank]};
}

double PlacedLevel::portOf(std::uint32_t item, std::uint32_t source, bool entering,
                           std::span<const PlacedLevel> all) const {
    if (level.items[item].kind != Kind::Frame)
        return centres[item];
    const PlacedLevel& inner = all[level.items[item].subject + 1];
    return originOf(item, all).x + inner.centres[inner.ports_.at({source, entering})];
}

} // namespace opscope
