#include "core/blocks/repeat_search.h"

#include "core/base/disjoint_sets.h"
#include "core/blocks/boundary.h"
#include "core/blocks/seeds.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace opscope {
namespace {

/// A block of fewer operators counts only where it comes `shortestTinyRun` times in a row.
constexpr std::uint32_t fewestBlockOperators = 3;
constexpr std::uint32_t shortestTinyRun = 4;
constexpr std::size_t mostSearchRounds = 12;

/// For each half of a round. Real models need a tenth of it.
std::size_t stepsAllowedFor(const BareGraph& graph) {
    return 100'000 + 50 * (graph.size() + graph.inputs.all.size());
}

struct RepeatCandidate {
    Alignment alignment;
    /// How many columns follow another directly.
    std::uint32_t followers = 0;
    /// How many boxes there were when it was grown.
    std::uint32_t boxCount = 0;

    bool isChain() const { return 3 * followers >= alignment.columns; }

    /// The nodes that it covers, less two for each box, so that a block goes before its own parts.
    std::size_t worth() const {
        return std::size_t{alignment.columns} * (alignment.rows() > 2 ? 4 * (alignment.rows() - 2) : alignment.rows());
    }
};

class RepeatSearch {
public:
    RepeatSearch(const BareGraph& graph, const Control& control)
        : graph_(graph),
          control_(control),
          effort_(0, control),
          boxes_(graph, effort_),
          table_(graph),
          lockstep_(table_, boxes_, effort_),
          trimmer_(table_, effort_) {}

    std::vector<Repeat> run() {
        for (std::size_t round = 0; round < mostSearchRounds && !control_.stopped(); ++round) {
            const std::uint32_t before = boxes_.boxCount();
            effort_.allow(stepsAllowedFor(graph_));
            propose();
            effort_.allow(stepsAllowedFor(graph_));
            choose();
            if (boxes_.boxCount() == before)
                break;
        }
        return boxes_.repeats();
    }

private:
    /// The best comes first, and of equals the one that was there first.
    using Queue = std::multimap<std::size_t, RepeatCandidate, std::greater<>>;

    /// Grows a candidate from each set of vertices that look alike, at ever larger radii.
    void propose() {
        queue_.clear();
        grownRows_.clear();
        dominant_.reset();
        std::vector<Seed> seeds(1);
        openCount_ = 0;
        for (Vertex vertex = 0; vertex < graph_.size(); ++vertex) {
            openCount_ += boxes_.isOpen(vertex) ? 1 : 0;
            if (boxes_.isOpen(vertex) && graph_.isData(vertex))
                seeds.front().push_back(vertex);
        }
        for (std::size_t radius = 0; radius < BareGraph::colourCount; ++radius) {
            seeds = splitByColour(graph_, seeds, radius);
            for (const Seed& seed : seeds) {
                if (!effort_.isOver() && !liesWithinDominant(seed) && grownRows_.insert(fingerprintOf(seed)).second)
                    growFrom(seed);
            }
            if (dominant_)
                dropCoveredByDominant(seeds);
        }
    }

    /// What comes much more often than a chain that is nearly all there is can wait for the next round, in
    /// which only one of its instances is left.
    bool liesWithinDominant(const Seed& seed) const {
        return dominant_ && 4 * (seed.size() - 1) > 5 * std::size_t{(*dominant_)->second.alignment.columns};
    }

    void dropCoveredByDominant(std::vector<Seed>& seeds) {
        std::vector<bool> isCovered(graph_.size());
        for (const Vertex vertex : (*dominant_)->second.alignment.cells)
            isCovered[vertex] = true;
        for (Seed& seed : seeds)
            std::erase_if(seed, [&](Vertex vertex) { return isCovered[vertex]; });
    }

    void growFrom(Seed seed) {
        if (seed.size() < 2)
            return;
        const std::uint32_t columns = nextIndex(seed);
        const std::uint32_t guide = columns / 2;
        effort_.spend(columns);
        table_.load({columns, std::move(seed)});
        lockstep_.growUpstream(guide);
        trimmer_.trim(guide, 0);
        lockstep_.growDownstream(guide);
        trimmer_.trim(guide, 0);
        for (std::uint32_t row = 1; row < table_.rows(); ++row) {
            if (graph_.isData(table_.at(row, guide)))
                grownRows_.insert(fingerprintOf(table_.alignment().row(row)));
        }
        enqueueTable();
    }

    std::uint32_t operatorsOnTable() const {
        std::uint32_t count = 0;
        for (std::uint32_t row = 0; row < table_.rows(); ++row) {
            const BareGraph::Role role = graph_[table_.at(row, table_.columns() / 2)].role;
            count += role == BareGraph::Role::Auxiliary || role == BareGraph::Role::Conversion ? 0 : 1;
        }
        return count;
    }

    void keepLongRuns() {
        const std::vector<std::uint32_t> predecessors = table_.predecessors();
        DisjointSets runs(predecessors.size());
        for (std::uint32_t column = 0; column < predecessors.size(); ++column) {
            if (predecessors[column] != noIndex)
                runs.join(predecessors[column], column);
        }
        std::vector<std::uint32_t> lengths(predecessors.size());
        for (std::uint32_t column = 0; column < predecessors.size(); ++column)
            ++lengths[runs.leader(column)];
        std::vector<std::uint32_t> kept;
        for (std::uint32_t column = 0; column < predecessors.size(); ++column) {
            if (lengths[runs.leader(column)] >= shortestTinyRun)
                kept.push_back(column);
        }
        if (kept.size() < predecessors.size())
            table_.load(table_.alignment().withColumns(kept));
    }

    void enqueueTable() {
        const std::uint32_t operators = operatorsOnTable();
        if (operators > 0 && operators < fewestBlockOperators)
            keepLongRuns();
        if (operators == 0 || table_.columns() < 2)
            return;
        const auto leaders = std::ranges::count(table_.predecessors(), noIndex);
        RepeatCandidate candidate{table_.alignment(), table_.columns() - static_cast<std::uint32_t>(leaders),
                                  boxes_.boxCount()};
        const bool dominates = 10 * candidate.alignment.cells.size() >= 9 * openCount_ &&
                               10 * (candidate.followers + 1) >= 9 * table_.columns();
        const std::size_t worth = candidate.worth();
        const auto place = queue_.emplace(worth, std::move(candidate));
        if (dominates && place == queue_.begin())
            dominant_ = place;
    }

    /// Accepts the best candidates. One that an accepted one has touched is grown again, and waits its turn.
    void choose() {
        const bool isPartial = dominant_.has_value();
        while (!queue_.empty() && !effort_.isOver()) {
            const auto best = isStale(queue_.begin()->second) ? queue_.begin() : preferredTo(queue_.begin());
            RepeatCandidate candidate = std::move(queue_.extract(best).mapped());
            if (isStale(candidate))
                growAgain(candidate.alignment);
            else if (accept(std::move(candidate.alignment)) && isPartial)
                return;
        }
    }

    bool isStale(const RepeatCandidate& candidate) const {
        return candidate.boxCount != boxes_.boxCount() &&
               std::ranges::any_of(candidate.alignment.cells,
                                   [&](Vertex vertex) { return boxes_.boxOf(vertex) >= candidate.boxCount; });
    }

    void growAgain(const Alignment& alignment) {
        Seed seed(alignment.row(0).begin(), alignment.row(0).end());
        std::erase_if(seed, [&](Vertex vertex) { return !boxes_.isOpen(vertex); });
        growFrom(std::move(seed));
    }

    /// A block gives way to one that is nearly as good and goes on where it ends: all layers go before all but
    /// the first, and a run of residual blocks goes before the stretch of it that two stages have in common.
    Queue::iterator preferredTo(Queue::iterator best) {
        const std::size_t least = best->first * 7 / 10;
        bool isLoaded = false;
        for (auto rival = std::next(best); rival != queue_.end() && rival->first >= least; ++rival) {
            const Alignment& own = best->second.alignment;
            const Alignment& other = rival->second.alignment;
            effort_.spend(1);
            if (other.columns <= own.columns || (!rival->second.isChain() && 4 * other.rows() < 3 * own.rows()) ||
                isStale(rival->second))
                continue;
            if (!std::exchange(isLoaded, true))
                table_.load(own);
            if (reachesBeyondTable(other)) {
                best = rival;
                isLoaded = false;
            }
        }
        return best;
    }

    /// Whether some columns lie mostly on the table, and others mostly off it.
    bool reachesBeyondTable(const Alignment& other) {
        effort_.spend(other.cells.size());
        std::uint32_t beyond = 0;
        for (std::uint32_t column = 0; column < other.columns; ++column) {
            std::uint32_t free = 0;
            for (std::uint32_t row = 0; row < other.rows(); ++row)
                free += table_.isFree(other.at(row, column)) ? 1 : 0;
            beyond += 2 * free > other.rows() ? 1 : 0;
        }
        return beyond > 0 && beyond < other.columns;
    }

    bool accept(Alignment alignment) {
        table_.load(std::move(alignment));
        slideToNaturalBoundary(table_, lockstep_, trimmer_, effort_);
        if (!table_.columnsAgree())
            return false;
        const std::vector<std::uint32_t> blamed = boxes_.add(table_.alignment());
        if (!blamed.empty())
            enqueueRepairs(blamed);
        return blamed.empty();
    }

    /// Against a cycle it may help to leave out some rows, or some columns.
    void enqueueRepairs(const std::vector<std::uint32_t>& blamed) {
        Seed others;
        for (std::uint32_t column = 0; column < table_.columns(); ++column) {
            if (!std::ranges::binary_search(blamed, column))
                others.push_back(table_.at(0, column));
        }
        const std::uint32_t rows = table_.rows();
        trimmer_.trim(blamed.front(), 0);
        if (table_.rows() < rows)
            enqueueTable();
        growFrom(std::move(others));
    }

    const BareGraph& graph_;
    const Control& control_;
    Effort effort_;
    BoxTree boxes_;
    Worktable table_;
    Lockstep lockstep_;
    ConvexTrimmer trimmer_;
    Queue queue_;
    /// Fingerprints of the rows that were grown in this round. As seeds they would give the same again.
    std::unordered_set<std::uint64_t> grownRows_;
    std::size_t openCount_ = 0;
    /// A chain that covers nearly all open vertices. It is valid only while candidates are proposed.
    std::optional<Queue::iterator> dominant_;
};

} // namespace

std::vector<Repeat> searchRepeats(const BareGraph& graph, const Control& control) {
    return RepeatSearch(graph, control).run();
}

} // namespace opscope
