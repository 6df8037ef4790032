#include "core/layout/placer.h"

#include "core/layout/level.h"
#include "core/layout/ordering.h"
#include "core/layout/positioning.h"

#include <algorithm>

namespace opscope {
namespace {

/// In vertices and edges together. dot's time grows faster than the square of that.
constexpr std::size_t largestForDot = 800;

struct Degrees {
    explicit Degrees(const DotRequest& request) : in(request.widths.size()), out(request.widths.size()) {
        for (const DotRequest::Edge& edge : request.edges) {
            ++out[static_cast<std::size_t>(edge.from)];
            ++in[static_cast<std::size_t>(edge.to)];
        }
    }

    /// The size of the larger of the two fans that an edge is in.
    std::uint32_t fanOf(const DotRequest::Edge& edge) const {
        return std::max(out[static_cast<std::size_t>(edge.from)], in[static_cast<std::size_t>(edge.to)]);
    }

    std::vector<std::uint32_t> in;
    std::vector<std::uint32_t> out;
};

/// Every edge spans one rank, so one vertex's rank gives those of all that are connected to it.
void recoverRanks(LayeredGraph& graph) {
    const std::uint32_t count = nextIndex(graph.above);
    graph.ranks.assign(count, noIndex);
    std::vector<std::uint32_t> part;
    const auto reach = [&](std::uint32_t vertex, std::uint32_t rank) {
        if (graph.ranks[vertex] == noIndex) {
            graph.ranks[vertex] = rank;
            part.push_back(vertex);
        }
    };
    for (std::uint32_t start = 0; start < count; ++start, part.clear()) {
        std::uint32_t top = count;
        reach(start, top);
        for (std::size_t next = 0; next < part.size();) {
            const std::uint32_t vertex = part[next++];
            top = std::min(top, graph.ranks[vertex]);
            for (const LayeredGraph::Tie& tie : graph.above[vertex])
                reach(tie.other, graph.ranks[vertex] - 1);
            for (const LayeredGraph::Tie& tie : graph.below[vertex])
                reach(tie.other, graph.ranks[vertex] + 1);
        }
        for (const std::uint32_t vertex : part) {
            graph.ranks[vertex] -= top;
            graph.rankCount = std::max(graph.rankCount, graph.ranks[vertex] + 1);
        }
    }
}

LayeredGraph layered(const DotRequest& request) {
    const Degrees degrees(request);
    std::vector<std::pair<std::uint32_t, LayeredGraph::Tie>> above;
    std::vector<std::pair<std::uint32_t, LayeredGraph::Tie>> below;
    for (const DotRequest::Edge& edge : request.edges) {
        const auto from = static_cast<std::uint32_t>(edge.from);
        const auto to = static_cast<std::uint32_t>(edge.to);
        const std::uint32_t fan = degrees.fanOf(edge);
        const bool isLoose = fan >= wideFan && edge.weight == 1;
        // A rail is one line, so all of it pulls less than one edge does.
        const std::int64_t weight =
            isLoose ? LayeredGraph::unitWeight / 2 / fan + 1 : LayeredGraph::unitWeight * edge.weight;
        above.push_back({to, {from, weight, isLoose}});
        below.push_back({from, {to, weight, isLoose}});
    }
    LayeredGraph graph{.widths = request.widths,
                       .above = {request.widths.size(), above},
                       .below = {request.widths.size(), below}};
    recoverRanks(graph);
    return graph;
}

} // namespace

bool suitsDot(const DotRequest& request) {
    if (request.widths.size() + request.edges.size() > largestForDot)
        return false;
    // dot would tear like branches apart to spare a wide fan its crossings.
    const Degrees degrees(request);
    return std::ranges::none_of(request.edges,
                                [&](const DotRequest::Edge& edge) { return degrees.fanOf(edge) >= wideFan; });
}

DotReply placeWithoutDot(const DotRequest& request) {
    if (request.widths.empty())
        return {};
    const LayeredGraph graph = layered(request);
    return positionInRanks(graph, orderRanks(graph));
}

} // namespace opscope
