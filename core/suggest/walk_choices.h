#pragma once

#include "core/match/answer.h"

/// Walks to choose from, each with what it finds.
namespace opscope {

struct WalkChoice {
    /// "Any Conv to any Add"
    std::string summary;
    /// The whole text.
    std::string query;
    BigCount pathCount;
    std::size_t nodeCount = 0;
};

/// First the walk from one node to the other, whichever feeds which, then wider ones that still have its
/// paths. An error if no path joins the two.
Result<std::vector<WalkChoice>> pathsBetween(const AnalysesPtr& analyses, NodeId one, NodeId other,
                                             const Control& control = {});

/// "16 paths, 48 nodes"
std::string effectOf(const WalkChoice& choice);

/// Operator types that the relay could let through.
struct RelaySuggestion {
    std::vector<std::string> types;
    /// The paths that the walk would gain or, if it has no end, the nodes.
    BigCount gain;
    /// The whole text.
    std::string query;
};

/// Those that gain something, the greatest gain first. `query` must be a walk.
Result<std::vector<RelaySuggestion>> suggestRelays(const AnalysesPtr& analyses, const Query& query,
                                                   std::size_t most = 3, const Control& control = {});

/// "+ Cast: 24 more"
std::string summaryOf(const RelaySuggestion& suggestion);

} // namespace opscope
