#pragma once

#include "core/match/answer.h"

namespace opscope {

/// A place that the user wants in the answer, or out of it.
struct Mark {
    /// One node; or with `isWhole` a path, the nodes of a `graph`'s match, or the root of another match.
    std::vector<NodeId> nodes;
    bool isWhole = false;
    bool isWanted = true;

    bool operator==(const Mark&) const = default;
};

/// Whether the place is in what `query` found.
bool isFound(const Answer& answer, const Query& query, const Mark& mark);

/// A changed query that has been run, and has every wanted place and no unwanted one.
struct Proposal {
    /// One phrase for each, such as "Relay: + Cast".
    std::vector<std::string> changes;
    /// The whole text.
    std::string query;
    /// Matches or, for a walk or a search, nodes.
    std::size_t addedCount = 0;
    std::size_t droppedCount = 0;
    bool countsMatches = false;
    /// The nodes of those.
    std::vector<NodeId> added;
    std::vector<NodeId> dropped;
};

struct Proposals {
    /// The smallest change first. Empty if the query fits as it is, or if nothing that was tried does.
    std::vector<Proposal> list;
    bool fitsAlready = false;
    std::size_t triedCount = 0;
};

/// Without a query, the proposals are new ones.
Result<Proposals> proposeChanges(const AnalysesPtr& analyses, const std::optional<Query>& query,
                                 std::span<const Mark> marks, const Control& control = {});

/// "adds 3 matches, drops 1"
std::string effectOf(const Proposal& proposal);

/// A sentence for when there is no proposal.
std::string whyNoProposal(const Proposals& proposals);

} // namespace opscope
