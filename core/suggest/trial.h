#pragma once

#include "core/match/predicate.h"
#include "core/suggest/proposals.h"
#include "core/suggest/slots.h"

#include <set>

/// What the search for proposals and its two sources of changes pass between them.
namespace opscope {

/// A query, and how it came from the user's.
struct Candidate {
    Query query;
    std::vector<std::string> changes;
    /// Greater for changes that say less about the model's structure.
    int cost = 0;

    Candidate changed(std::string change, int changeCost) const {
        Candidate next = *this;
        next.changes.push_back(std::move(change));
        next.cost += changeCost;
        return next;
    }
};

/// One match, path or listed node that makes a place found.
struct Witness {
    /// By slot: what its condition was asked about.
    std::vector<std::vector<Subjects>> bySlot;
    /// The nodes of a path, or the cells of a chain.
    std::size_t length = 0;
};

/// A candidate that has been run.
class Trial {
public:
    static Result<Trial> run(const AnalysesPtr& analyses, Candidate candidate, std::span<const Mark> marks,
                             const Control& control);

    const Candidate& candidate() const { return candidate_; }
    const Answer& answer() const { return *answer_; }
    /// The names of a Subjects' bindings.
    std::span<const std::string> labels() const;
    Reading reading() const;

    bool finds(std::size_t mark) const { return isFound_[mark]; }
    /// The wanted places that it lacks, and the unwanted ones that it has.
    std::size_t missingCount() const { return missingCount_; }
    std::size_t surplusCount() const { return surplusCount_; }
    /// For a place that it finds. It points into this trial's answer.
    Witness witnessOf(const Mark& mark) const;

private:
    Witness witnessOfMatch(const Match& match, const std::vector<Slot>& slots) const;

    Candidate candidate_;
    std::shared_ptr<const Answer> answer_;
    /// The label of each of piecesOf(), which is made up where the query has none.
    std::vector<std::string> pieceLabels_;
    std::vector<bool> isFound_;
    /// The witness of a wanted place keeps clear of these.
    std::set<NodeId> unwantedNodes_;
    std::size_t missingCount_ = 0;
    std::size_t surplusCount_ = 0;
};

/// What each of a walk's slots is asked along a path.
Witness witnessOfPath(const Model& model, const Query& query, const Path& path);

/// Runs a candidate, unless the search has used up its runs.
using Runner = std::function<std::optional<Trial>(Candidate)>;

/// Changes that may let a trial find a place that it lacks, the likeliest first.
std::vector<Candidate> wideningsFor(const Trial& trial, const Mark& missing, const Runner& run,
                                    const Control& control);

/// Changes that may rid a trial of unwanted places and keep the wanted ones, the likeliest first.
std::vector<Candidate> narrowingsFor(const Trial& trial, std::span<const Mark> marks);

} // namespace opscope
