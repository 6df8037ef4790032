#include "core/blocks/repeats.h"

#include "core/blocks/block_shaper.h"
#include "core/blocks/precedence.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace opscope {
namespace {

constexpr std::size_t mostSearchRounds = 12;

/// For each half of a round. No further round begins once so many are spent in all.
std::size_t stepsAllowedFor(const BareGraph& graph) {
    return 500'000 + 50 * (graph.size() + graph.inputs.all.size());
}

class RepeatSearch {
public:
    RepeatSearch(const BareGraph& graph, const Control& control)
        : graph_(graph),
          control_(control),
          effort_(control),
          boxes_(graph, effort_),
          table_(graph),
          shaper_(table_, boxes_, effort_) {}

    std::vector<Repeat> run() {
        const std::size_t steps = stepsAllowedFor(graph_);
        for (std::size_t round = 0;
             round < mostSearchRounds && effort_.spent() < steps && !control_.stopped(); ++round) {
            const std::uint32_t before = boxes_.boxCount();
            effort_.allow(steps);
            propose();
            effort_.allow(steps);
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
                if (!effort_.isOver() && !liesWithinDominant(seed))
                    growFromWholeAndParts(seed);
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

    /// What lies in one box may be part of a larger block than what lies in several.
    void growFromWholeAndParts(const Seed& seed) {
        growFrom(seed);
        if (boxes_.boxCount() == 1 || seed.size() < 3)
            return;
        std::map<std::uint32_t, Seed> parts;
        for (const Vertex vertex : seed)
            parts[boxes_.boxOf(vertex)].push_back(vertex);
        for (auto& [box, part] : parts)
            growFrom(std::move(part));
    }

    void growFrom(Seed seed) {
        if (seed.size() < 2 || !grownRows_.insert(fingerprintOf(seed)).second)
            return;
        shaper_.grow(std::move(seed));
        for (std::uint32_t row = 1; row < table_.rows(); ++row) {
            if (graph_.isData(table_.at(row, 0)))
                grownRows_.insert(fingerprintOf(table_.alignment().row(row)));
        }
        enqueue(shaper_.finish());
    }

    void enqueue(std::optional<RepeatCandidate> candidate) {
        if (!candidate ||
            !grownRows_.insert(fingerprintOf(candidate->alignment.cells) + candidate->worth).second)
            return;
        const bool dominates = 10 * candidate->alignment.cells.size() >= 9 * openCount_ &&
                               10 * (candidate->followers + 1) >= 9 * candidate->predecessors.size();
        const std::size_t worth = candidate->worth;
        const auto place = queue_.emplace(worth, std::move(*candidate));
        if (dominates && place == queue_.begin())
            dominant_ = place;
    }

    /// Accepts the best candidates. One that an accepted one has touched is grown again, and waits its turn.
    void choose() {
        const bool isPartial = dominant_.has_value();
        while (!queue_.empty() && !effort_.isOver()) {
            RepeatCandidate candidate = std::move(queue_.extract(nextInTurn()).mapped());
            if (isStale(candidate))
                growAgain(candidate);
            else if (accept(std::move(candidate.alignment)) && isPartial)
                return;
        }
    }

    /// The candidate to accept, or a stale one that might be it.
    Queue::iterator nextInTurn() {
        auto next = queue_.begin();
        for (const auto yields : {&Precedence::isOutrunBy, &Precedence::nestsIn}) {
            for (auto favourite = queue_.end(); favourite != next && !isStale(next->second);) {
                favourite = next;
                next = firstRivalOf(favourite, yields);
            }
        }
        return next;
    }

    /// The favourite itself if it has none.
    Queue::iterator firstRivalOf(Queue::iterator favourite,
                                 bool (Precedence::*yields)(const RepeatCandidate&)) {
        constexpr std::size_t mostRivals = 128;
        Precedence precedence(table_, favourite->second);
        auto rival = favourite;
        for (std::size_t count = 0; count < mostRivals && ++rival != queue_.end(); ++count) {
            if (!precedence.mayYieldTo(rival->second))
                continue;
            effort_.spend(rival->second.alignment.cells.size() / 2);
            if (isStale(rival->second) || (precedence.*yields)(rival->second))
                return rival;
        }
        return favourite;
    }

    bool isStale(const RepeatCandidate& candidate) const {
        return candidate.boxCount != boxes_.boxCount() &&
               std::ranges::any_of(candidate.alignment.cells,
                                   [&](Vertex vertex) { return boxes_.boxOf(vertex) >= candidate.boxCount; });
    }

    /// The new boxes may have cut it in pieces, so each of its rows is a seed.
    void growAgain(const RepeatCandidate& candidate) {
        for (std::uint32_t row = 0; row < candidate.alignment.rows() && !effort_.isOver(); ++row) {
            Seed seed(candidate.alignment.row(row).begin(), candidate.alignment.row(row).end());
            std::erase_if(seed,
                          [&](Vertex vertex) { return !boxes_.isOpen(vertex) || !graph_.isData(vertex); });
            std::ranges::sort(seed);
            growFromWholeAndParts(seed);
        }
    }

    bool accept(Alignment alignment) {
        table_.load(std::move(alignment));
        if (!table_.columnsAgree())
            return false;
        const std::vector<std::uint32_t> blamed = boxes_.add(table_.alignment());
        if (blamed.empty())
            grownRows_ = decltype(grownRows_)();
        else
            enqueueRepairs(blamed);
        return blamed.empty();
    }

    /// Against a cycle it may help to leave out some rows, or some columns.
    void enqueueRepairs(const std::vector<std::uint32_t>& blamed) {
        std::vector<std::uint32_t> others;
        for (std::uint32_t column = 0; column < table_.columns(); ++column) {
            if (!std::ranges::binary_search(blamed, column))
                others.push_back(column);
        }
        const Alignment whole = table_.alignment();
        shaper_.straighten(blamed.front());
        if (table_.rows() < whole.rows())
            enqueue(shaper_.finish());
        if (others.size() > 1) {
            shaper_.growWithColumns(whole, others);
            enqueue(shaper_.finish());
        }
    }

    const BareGraph& graph_;
    const Control& control_;
    Effort effort_;
    BoxTree boxes_;
    Worktable table_;
    BlockShaper shaper_;
    Queue queue_;
    /// Fingerprints of the rows that were grown since the last boxes were made. As seeds they would give the
    /// same again.
    std::unordered_set<std::uint64_t> grownRows_;
    std::size_t openCount_ = 0;
    /// A chain that covers nearly all open vertices. It is valid only while candidates are proposed.
    std::optional<Queue::iterator> dominant_;
};

} // namespace

Result<std::vector<Repeat>> findRepeats(const Model& model, const Control& control) {
    BareGraphMaker maker(model);
    std::vector<Repeat> repeats;
    for (const Graph& graph : model.graphs) {
        const BareGraph bare = maker.make(graph);
        std::ranges::move(RepeatSearch(bare, control).run(), std::back_inserter(repeats));
        if (control.stopped())
            return cancelled();
    }
    return repeats;
}

} // namespace opscope
