#include "core/layout/ordering.h"

#include "core/base/id.h"

#include <algorithm>
#include <random>
#include <ranges>
#include <tuple>

namespace opscope {
namespace {

/// A larger graph gets fewer sweeps, so that they visit about so many vertices in all.
constexpr std::size_t visitsToSpend = 100'000;
constexpr std::size_t fewestSweeps = 4;
constexpr std::size_t mostSweeps = 48;
/// Now and then a sweep breaks ties by lot, to get out of a rut.
constexpr std::size_t sweepsPerLottery = 5;
constexpr int mostSwapPasses = 3;

using Neighbourhood = Adjacency<std::uint32_t>;

Neighbourhood withoutLoose(const Adjacency<LayeredGraph::Tie>& ties) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> entries;
    for (std::uint32_t vertex = 0; vertex < ties.size(); ++vertex) {
        for (const LayeredGraph::Tie& tie : ties[vertex]) {
            if (!tie.isLoose)
                entries.emplace_back(vertex, tie.other);
        }
    }
    return {ties.size(), entries};
}

/// Ranks fill in the order of a depth-first walk along `onward`, which draws a tree without crossings.
LayeredGraph::Order walkedOrder(const LayeredGraph& graph, const Adjacency<LayeredGraph::Tie>& onward,
                                const Adjacency<LayeredGraph::Tie>& back) {
    LayeredGraph::Order order(graph.rankCount);
    std::vector<bool> isSeen(graph.ranks.size());
    std::vector<std::uint32_t> stack;
    for (std::uint32_t vertex = nextIndex(graph.ranks); vertex-- > 0;) {
        if (back[vertex].empty())
            stack.push_back(vertex);
    }
    // Wires that only pass through go first. That keeps them on one side from slice to slice.
    std::ranges::stable_partition(stack,
                                  [&, thinnest = std::ranges::min(graph.widths)](std::uint32_t vertex) {
                                      return graph.widths[vertex] > thinnest;
                                  });
    while (!stack.empty()) {
        const std::uint32_t vertex = stack.back();
        stack.pop_back();
        if (isSeen[vertex])
            continue;
        isSeen[vertex] = true;
        order[graph.ranks[vertex]].push_back(vertex);
        for (const LayeredGraph::Tie& tie : std::views::reverse(onward[vertex]))
            stack.push_back(tie.other);
    }
    return order;
}

/// Sorts each rank by where its neighbours stand, down and up in turn, and keeps the best order that it sees.
class Untangler {
public:
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the same graph is to get the same order.
    explicit Untangler(const LayeredGraph& graph)
        : above_(withoutLoose(graph.above)), below_(withoutLoose(graph.below)), places_(graph.ranks.size()) {}

    void improve(LayeredGraph::Order start) {
        order_ = std::move(start);
        for (const std::vector<std::uint32_t>& row : order_)
            notePlaces(row);
        if (best.empty()) {
            best = order_;
            for (std::size_t rank = 0; rank + 1 < order_.size(); ++rank)
                bestCrossings_.push_back(crossingsBelow(rank));
            crossings_ = bestCrossings_;
        }
        keepWhatIsBetter();
        const std::size_t sweeps = std::clamp(visitsToSpend / places_.size(), fewestSweeps, mostSweeps);
        for (std::size_t sweep = 0; sweep < sweeps && !isPerfect(); ++sweep) {
            const bool isDown = sweep % 2 == 0;
            const bool drawsLots = sweep > 0 && sweep % sweepsPerLottery == 0;
            for (std::size_t step = 1; step < order_.size(); ++step)
                sortRow(order_[isDown ? step : order_.size() - 1 - step], isDown ? above_ : below_,
                        drawsLots);
            if (sweep % 4 >= 2)
                swapNeighbours(true);
            swapNeighbours(false);
            keepWhatIsBetter();
        }
    }

    bool isPerfect() const {
        return std::ranges::all_of(bestCrossings_, [](std::size_t count) { return count == 0; });
    }

    LayeredGraph::Order best;

private:
    void notePlaces(const std::vector<std::uint32_t>& row) {
        for (std::uint32_t place = 0; place < row.size(); ++place)
            places_[row[place]] = place;
    }

    /// A vertex without neighbours on that side keeps its place.
    void sortRow(std::vector<std::uint32_t>& row, const Neighbourhood& side, bool drawsLots) {
        keyed_.clear();
        for (const std::uint32_t vertex : row) {
            double sum = 0;
            for (const std::uint32_t other : side[vertex])
                sum += places_[other];
            if (!side[vertex].empty())
                keyed_.emplace_back(sum / static_cast<double>(side[vertex].size()),
                                    drawsLots ? static_cast<std::uint32_t>(lots_()) : places_[vertex],
                                    vertex);
        }
        if (std::ranges::is_sorted(keyed_))
            return;
        std::ranges::sort(keyed_);
        auto next = keyed_.begin();
        for (std::uint32_t& vertex : row) {
            if (!side[vertex].empty())
                vertex = std::get<2>(*next++);
        }
        notePlaces(row);
    }

    /// Swaps that gain nothing are `restless`: they let a crossing travel along two wires to where it ends.
    bool gainsBySwap(std::uint32_t left, std::uint32_t right, bool restless) const {
        int kept = 0;
        int swapped = 0;
        for (const Neighbourhood* side : {&above_, &below_}) {
            for (const std::uint32_t ofLeft : (*side)[left]) {
                for (const std::uint32_t ofRight : (*side)[right]) {
                    kept += places_[ofLeft] > places_[ofRight] ? 1 : 0;
                    swapped += places_[ofLeft] < places_[ofRight] ? 1 : 0;
                }
            }
        }
        return swapped < kept || (restless && kept > 0 && swapped == kept);
    }

    void swapNeighbours(bool restless) {
        bool changed = true;
        for (int pass = 0; pass < mostSwapPasses && std::exchange(changed, false); ++pass) {
            for (std::vector<std::uint32_t>& row : order_) {
                for (std::size_t place = 1; place < row.size(); ++place) {
                    if (gainsBySwap(row[place - 1], row[place], restless)) {
                        std::swap(places_[row[place - 1]], places_[row[place]]);
                        std::swap(row[place - 1], row[place]);
                        changed = true;
                    }
                }
            }
        }
    }

    /// `ends_` is a Fenwick tree that counts the edges so far which end right of a place.
    std::size_t crossingsBelow(std::size_t rank) {
        const std::uint32_t width = nextIndex(order_[rank + 1]);
        ends_.assign(width + 1, 0);
        std::size_t crossings = 0;
        for (const std::uint32_t vertex : order_[rank]) {
            for (const std::uint32_t other : below_[vertex]) {
                for (std::uint32_t at = width - places_[other] - 1; at > 0; at &= at - 1)
                    crossings += ends_[at];
            }
            for (const std::uint32_t other : below_[vertex]) {
                for (std::uint32_t at = width - places_[other]; at <= width; at += at & -at)
                    ++ends_[at];
            }
        }
        return crossings;
    }

    /// Between two ranks in which this order agrees with the best, either can stand in for the other. So a
    /// long graph keeps each gain, whatever the same sweep spoils elsewhere.
    void keepWhatIsBetter() {
        std::size_t first = 0;
        std::size_t fresh = 0;
        std::size_t kept = 0;
        for (std::size_t rank = 1; rank < order_.size(); ++rank) {
            crossings_[rank - 1] = crossingsBelow(rank - 1);
            fresh += crossings_[rank - 1];
            kept += bestCrossings_[rank - 1];
            if (rank + 1 < order_.size() && order_[rank] != best[rank])
                continue;
            for (std::size_t gap = first; fresh < kept && gap < rank; ++gap) {
                best[gap] = order_[gap];
                best[gap + 1] = order_[gap + 1];
                bestCrossings_[gap] = crossings_[gap];
            }
            first = rank;
            fresh = kept = 0;
        }
    }

    Neighbourhood above_;
    Neighbourhood below_;
    LayeredGraph::Order order_;
    std::vector<std::uint32_t> places_;
    /// By the rank above them.
    std::vector<std::size_t> crossings_;
    std::vector<std::size_t> bestCrossings_;
    std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> keyed_;
    std::vector<std::uint32_t> ends_;
    /// The standard fixes its sequence, so the lots are the same everywhere.
    std::minstd_rand lots_;
};

} // namespace

LayeredGraph::Order orderRanks(const LayeredGraph& graph) {
    Untangler untangler(graph);
    untangler.improve(walkedOrder(graph, graph.above, graph.below));
    if (!untangler.isPerfect())
        untangler.improve(walkedOrder(graph, graph.below, graph.above));
    return std::move(untangler.best);
}

} // namespace opscope
