#include "core/layout/lattice.h"

#include <algorithm>
#include <tuple>

namespace opscope {

Lattice::Lattice(const Level& level) : itemCount(nextIndex(level.items)) {
    for (const Level::Item& item : level.items)
        vertices.push_back({item.rank, item.onSpine});

    std::vector<std::uint32_t> drawn;
    for (std::uint32_t arc = 0; arc < level.arcs.size(); ++arc) {
        if (!level.arcs[arc].stubbed)
            drawn.push_back(arc);
    }
    std::ranges::sort(drawn, {}, [&](std::uint32_t index) {
        const Level::Arc& arc = level.arcs[index];
        return std::tuple(arc.from, arc.source, level.items[arc.to].rank, arc.to, index);
    });

    std::vector<std::pair<std::uint32_t, Segment>> segments;
    const Level::Arc* before = nullptr;
    std::uint32_t tip = 0;
    for (const std::uint32_t index : drawn) {
        const Level::Arc& arc = level.arcs[index];
        const bool sameBus = before != nullptr && before->from == arc.from && before->source == arc.source;
        if (!sameBus) {
            buses.push_back({{}, nextIndex(vertices)});
            tip = arc.from;
        }
        buses.back().arcs.push_back(index);
        while (vertices[tip].rank + 1 < level.items[arc.to].rank) {
            segments.emplace_back(vertices[tip].rank, Segment{tip, nextIndex(vertices)});
            vertices.push_back({vertices[tip].rank + 1, false});
            tip = nextIndex(vertices) - 1;
        }
        if (!sameBus || before->to != arc.to)
            segments.emplace_back(vertices[tip].rank, Segment{tip, arc.to});
        for (std::uint32_t waypoint = buses.back().firstWaypoint; arc.onSpine && waypoint < vertices.size();
             ++waypoint)
            vertices[waypoint].onSpine = true;
        before = &arc;
    }

    std::vector<std::pair<std::uint32_t, std::uint32_t>> ranked;
    ranked.reserve(vertices.size());
    for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex)
        ranked.emplace_back(vertices[vertex].rank, vertex);
    verticesByRank = {level.rankCount, ranked};
    segmentsByRank = {level.rankCount, segments};
}

} // namespace opscope
