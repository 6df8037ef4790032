#include "core/layout/lattice.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace opscope {

Lattice::Lattice(const Level& level) : itemCount(nextIndex(level.items)) {
    for (const Level::Item& item : level.items)
        vertices.push_back({item.rank, item.onSpine});
    for (const Level::Arc& arc : level.arcs)
        ends.push_back(arc.to);
    RankedSegments segments;
    addCollectors(level, segments);
    addBuses(level, segments);

    std::vector<std::pair<std::uint32_t, std::uint32_t>> ranked;
    ranked.reserve(vertices.size());
    for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex)
        ranked.emplace_back(vertices[vertex].rank, vertex);
    verticesByRank = {level.rankCount, ranked};
    segmentsByRank = {level.rankCount, segments};
}

void Lattice::addCollectors(const Level& level, RankedSegments& segments) {
    std::map<std::uint32_t, std::vector<std::uint32_t>> gathered;
    for (std::uint32_t index = 0; index < level.arcs.size(); ++index) {
        const Level::Arc& arc = level.arcs[index];
        if (arc.isGathered && !arc.onSpine && level.spanOf(arc) > 1)
            gathered[arc.to].push_back(index);
    }
    const auto joinRankOf = [&](std::uint32_t arc) { return level.items[level.arcs[arc].from].rank + 1; };
    for (const auto& [target, arcs] : gathered) {
        const std::uint32_t first = nextIndex(vertices);
        const std::uint32_t firstRank = joinRankOf(std::ranges::min(arcs, {}, joinRankOf));
        const std::uint32_t endRank = level.items[target].rank;
        for (std::uint32_t rank = firstRank; rank < endRank; ++rank) {
            const std::uint32_t waypoint = nextIndex(vertices);
            vertices.push_back({rank});
            segments.emplace_back(rank, Segment{waypoint, rank + 1 < endRank ? waypoint + 1 : target});
        }
        for (const std::uint32_t arc : arcs) {
            ends[arc] = first + joinRankOf(arc) - firstRank;
            vertices[ends[arc]].isJunction = true;
        }
        collectors.push_back({target, first, nextIndex(vertices)});
    }
}

void Lattice::addBuses(const Level& level, RankedSegments& segments) {
    std::vector<std::uint32_t> drawn;
    for (std::uint32_t arc = 0; arc < level.arcs.size(); ++arc) {
        if (!level.arcs[arc].stubbed)
            drawn.push_back(arc);
    }
    std::ranges::sort(drawn, {}, [&](std::uint32_t index) {
        const Level::Arc& arc = level.arcs[index];
        return std::tuple(arc.from, arc.source, vertices[ends[index]].rank, ends[index], index);
    });

    const Level::Arc* before = nullptr;
    std::uint32_t tip = 0;
    for (const std::uint32_t index : drawn) {
        const Level::Arc& arc = level.arcs[index];
        const bool sameBus = before != nullptr && before->from == arc.from && before->source == arc.source;
        if (!sameBus) {
            buses.push_back({{}, nextIndex(vertices)});
            tip = arc.from;
        }
        Bus& bus = buses.back();
        while (vertices[tip].rank + 1 < vertices[ends[index]].rank) {
            segments.emplace_back(vertices[tip].rank, Segment{tip, nextIndex(vertices)});
            vertices.push_back({vertices[tip].rank + 1});
            tip = nextIndex(vertices) - 1;
        }
        if (!sameBus || ends[bus.arcs.back()] != ends[index])
            segments.emplace_back(vertices[tip].rank, Segment{tip, ends[index]});
        bus.arcs.push_back(index);
        bus.endWaypoint = nextIndex(vertices);
        for (std::uint32_t waypoint = bus.firstWaypoint; arc.onSpine && waypoint < bus.endWaypoint;
             ++waypoint)
            vertices[waypoint].onSpine = true;
        before = &arc;
    }
}

} // namespace opscope
