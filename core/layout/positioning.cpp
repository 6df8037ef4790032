#include "core/layout/positioning.h"

#include "core/base/id.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace opscope {
namespace {

/// As dot leaves between two vertices.
constexpr int clearance = 2;
/// In a graph with more vertices than this, long wires and the spine are not allowed to bend.
constexpr std::size_t largestSupple = 3000;
constexpr std::int64_t rigidWeight = 8 * LayeredGraph::unitWeight;
/// These bound the simplex's time. With some thousand pillars it takes 100 to 250 steps for each arc.
constexpr std::size_t stepsPerArc = 400;
constexpr std::uint32_t mostPillars = 6000;
constexpr int fittingSweeps = 5;
constexpr std::size_t arcsPerLook = 16;

/// Vertices one below the other, which move as one.
struct Pillars {
    std::vector<std::uint32_t> ofVertex;
    std::uint32_t count = 0;
};

/// Pillars never cross, so that there are places that keep every rank's order.
Pillars pillarsOf(const LayeredGraph& graph, const LayeredGraph::Order& order) {
    const bool isSupple = graph.ranks.size() <= largestSupple;
    Pillars pillars{std::vector(graph.ranks.size(), noIndex)};
    std::vector<std::uint32_t> places(graph.ranks.size());
    for (const std::vector<std::uint32_t>& row : order) {
        std::uint32_t firstFree = 0;
        for (std::uint32_t place = 0; place < row.size(); ++place) {
            const std::uint32_t vertex = row[place];
            const std::span<const LayeredGraph::Tie> ties = graph.above[vertex];
            const auto rigid = std::ranges::find_if(ties, [&](const LayeredGraph::Tie& tie) {
                return !isSupple && tie.weight >= rigidWeight && places[tie.other] >= firstFree;
            });
            places[vertex] = place;
            if (rigid == ties.end()) {
                pillars.ofVertex[vertex] = pillars.count++;
            } else {
                pillars.ofVertex[vertex] = pillars.ofVertex[rigid->other];
                firstFree = places[rigid->other] + 1;
            }
        }
    }
    return pillars;
}

/// Finds the places that make the weighted edges shortest in sum while neighbours keep their distance. They
/// are the potentials of a cheapest circulation, in which an edge carries up to its weight either way for
/// nothing, and a distance pays for any flow against it. This is the network simplex method for that
/// circulation.
class Simplex {
public:
    explicit Simplex(std::uint32_t count) : root_(count), nodes_(count + 1) {
        for (std::uint32_t node = 0; node < count; ++node) {
            nodes_[node].up = nextIndex(arcs_);
            addPair(node, root_, 0, unlimited, 0);
        }
    }

    void pull(std::uint32_t one, std::uint32_t other, std::int64_t weight) {
        addPair(one, other, 0, weight, weight);
    }
    void keepApart(std::uint32_t left, std::uint32_t right, std::int64_t distance) {
        addPair(right, left, -distance, unlimited, 0);
    }

    /// Nothing if the steps run out.
    std::optional<std::vector<std::int64_t>> solve() {
        const std::size_t mostSteps = stepsPerArc * arcs_.size();
        std::uint32_t arc = 0;
        for (std::size_t inVain = 0; inVain < arcs_.size(); steps_ += arcsPerLook) {
            if (steps_ > mostSteps)
                return std::nullopt;
            std::uint32_t best = noIndex;
            std::int64_t lowest = 0;
            for (std::size_t tried = 0; tried < arcsPerLook;
                 ++tried, arc = arc + 1 < arcs_.size() ? arc + 1 : 0) {
                const std::int64_t cost =
                    arcs_[arc].room == 0 ? 0
                                         : arcs_[arc].cost + placeOf(tailOf(arc)) - placeOf(arcs_[arc].head);
                if (cost < lowest) {
                    lowest = cost;
                    best = arc;
                }
            }
            inVain = best == noIndex ? inVain + arcsPerLook : 0;
            if (best != noIndex)
                pivot(best);
        }
        std::vector<std::int64_t> places;
        for (std::uint32_t node = 0; node < root_; ++node)
            places.push_back(placeOf(node));
        return places;
    }

private:
    static constexpr std::int64_t unlimited = std::int64_t{1} << 60;

    /// Arcs come in pairs: `arc ^ 1` is the way back.
    struct Arc {
        std::uint32_t head = 0;
        std::int64_t cost = 0;
        std::int64_t room = 0;
    };

    struct Node {
        /// The arc to its parent in the spanning tree.
        std::uint32_t up = noIndex;
        /// The place and the depth hold only in this era; each pivot starts a new one.
        std::uint32_t era = 0;
        std::uint32_t depth = 0;
        std::int64_t place = 0;
    };

    void addPair(std::uint32_t tail, std::uint32_t head, std::int64_t cost, std::int64_t room,
                 std::int64_t roomBack) {
        arcs_.push_back({head, cost, room});
        arcs_.push_back({tail, -cost, roomBack});
    }

    std::uint32_t tailOf(std::uint32_t arc) const { return arcs_[arc ^ 1U].head; }
    std::uint32_t parentOf(std::uint32_t node) const { return arcs_[nodes_[node].up].head; }

    std::int64_t placeOf(std::uint32_t node) {
        for (std::uint32_t at = node; at != root_ && nodes_[at].era != era_; at = parentOf(at))
            stale_.push_back(at);
        steps_ += stale_.size();
        for (; !stale_.empty(); stale_.pop_back()) {
            Node& child = nodes_[stale_.back()];
            const Node& parent = nodes_[arcs_[child.up].head];
            child = {child.up, era_, parent.depth + 1, parent.place - arcs_[child.up].cost};
        }
        return nodes_[node].place;
    }

    /// Sends what it can around the cycle that `entering` closes, and takes a full arc out of the tree. Of
    /// several that is the last after the cycle's apex, which keeps pivots from going in circles.
    void pivot(std::uint32_t entering) {
        std::int64_t amount = arcs_[entering].room;
        std::uint32_t cutOff = noIndex;
        bool isOnHeadSide = false;
        cycle_.assign(1, entering);
        for (std::uint32_t tail = tailOf(entering), head = arcs_[entering].head; tail != head;) {
            const bool climbsHead = nodes_[head].depth > nodes_[tail].depth;
            std::uint32_t& node = climbsHead ? head : tail;
            const std::int64_t room =
                arcs_[cycle_.emplace_back(nodes_[node].up ^ (climbsHead ? 0U : 1U))].room;
            if (room < amount || (climbsHead && room == amount)) {
                amount = room;
                cutOff = node;
                isOnHeadSide = climbsHead;
            }
            node = parentOf(node);
        }
        for (const std::uint32_t arc : cycle_) {
            arcs_[arc].room -= amount;
            arcs_[arc ^ 1U].room += amount;
        }
        steps_ += cycle_.size();
        if (cutOff == noIndex)
            return;
        std::uint32_t up = isOnHeadSide ? entering ^ 1U : entering;
        for (std::uint32_t node = noIndex; node != cutOff;) {
            node = tailOf(up);
            up = std::exchange(nodes_[node].up, up) ^ 1U;
        }
        ++era_;
    }

    std::uint32_t root_;
    std::vector<Node> nodes_;
    std::vector<Arc> arcs_;
    std::uint32_t era_ = 1;
    std::size_t steps_ = 0;
    std::vector<std::uint32_t> stale_;
    std::vector<std::uint32_t> cycle_;
};

int distanceBetween(const LayeredGraph& graph, std::uint32_t left, std::uint32_t right) {
    return (graph.widths[left] + graph.widths[right] + 1) / 2 + clearance;
}

Simplex problemOf(const LayeredGraph& graph, const LayeredGraph::Order& order, const Pillars& pillars) {
    Simplex simplex(pillars.count);
    // By pillar: its last neighbour on the left and their distance, which mostly hold for many ranks.
    std::vector<std::pair<std::uint32_t, int>> lastApart(pillars.count, {noIndex, 0});
    for (const std::vector<std::uint32_t>& row : order) {
        for (std::size_t place = 0; place < row.size(); ++place) {
            const std::uint32_t pillar = pillars.ofVertex[row[place]];
            if (place > 0) {
                const std::pair apart(pillars.ofVertex[row[place - 1]],
                                      distanceBetween(graph, row[place - 1], row[place]));
                if (std::exchange(lastApart[pillar], apart) != apart)
                    simplex.keepApart(apart.first, pillar, apart.second);
            }
            for (const LayeredGraph::Tie& tie : graph.above[row[place]]) {
                if (pillars.ofVertex[tie.other] != pillar)
                    simplex.pull(pillar, pillars.ofVertex[tie.other], tie.weight);
            }
        }
    }
    return simplex;
}

/// Moves a row as near to the `goals` as its order allows. Vertices that get in each other's way form a run,
/// which goes to their weighted mean.
void fitRow(const LayeredGraph& graph, std::span<const std::uint32_t> row,
            const Adjacency<LayeredGraph::Tie>& goals, std::vector<double>& centres) {
    struct Run {
        std::size_t first = 0;
        double weight = 0;
        double moment = 0;
    };
    std::vector<Run> runs;
    std::vector<double> packed;
    for (std::size_t place = 0; place < row.size(); ++place) {
        packed.push_back(place == 0 ? 0 : packed.back() + distanceBetween(graph, row[place - 1], row[place]));
        Run run{place, 1, centres[row[place]] - packed.back()};
        for (const LayeredGraph::Tie& tie : goals[row[place]]) {
            const double weight = tie.isLoose ? 0 : static_cast<double>(tie.weight);
            run.weight += weight;
            run.moment += weight * (centres[tie.other] - packed.back());
        }
        for (; !runs.empty() && runs.back().moment / runs.back().weight > run.moment / run.weight;
             runs.pop_back())
            run = {runs.back().first, run.weight + runs.back().weight, run.moment + runs.back().moment};
        runs.push_back(run);
    }
    for (std::size_t place = row.size(); place-- > 0;) {
        if (place < runs.back().first)
            runs.pop_back();
        centres[row[place]] = std::round(runs.back().moment / runs.back().weight) + packed[place];
    }
}

/// Rougher than the simplex, but linear whatever the graph.
std::vector<double> fitRowByRow(const LayeredGraph& graph, const LayeredGraph::Order& order) {
    std::vector<double> centres(graph.ranks.size());
    for (int sweep = 0; sweep < fittingSweeps; ++sweep) {
        const bool isDown = sweep % 2 == 0;
        for (std::size_t step = 0; step < order.size(); ++step)
            fitRow(graph, order[isDown ? step : order.size() - 1 - step], isDown ? graph.above : graph.below,
                   centres);
    }
    return centres;
}

} // namespace

std::vector<double> positionInRanks(const LayeredGraph& graph, const LayeredGraph::Order& order) {
    const Pillars pillars = pillarsOf(graph, order);
    const std::optional<std::vector<std::int64_t>> places =
        pillars.count <= mostPillars ? problemOf(graph, order, pillars).solve() : std::nullopt;
    if (!places)
        return fitRowByRow(graph, order);
    std::vector<double> centres;
    for (const std::uint32_t pillar : pillars.ofVertex)
        centres.push_back(static_cast<double>((*places)[pillar]));
    return centres;
}

} // namespace opscope
