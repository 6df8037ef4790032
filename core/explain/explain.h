#pragma once

#include "core/match/answer.h"

#include <algorithm>

namespace opscope {

/// A small change to a query that has been seen to admit a near miss.
struct Fix {
    /// "Allow a Cast there"
    std::string summary;
    /// The whole new text.
    std::string query;
};

/// A place that almost matches.
struct NearMiss {
    NodeId root;
    /// The node found where another was wanted.
    NodeId blockedAt;
    /// The part that did match.
    std::vector<NodeId> matched;
    /// From 0 to 1.
    double closeness = 0;
    /// One plain sentence.
    std::string reason;
    /// The piece of the query's text that failed.
    std::optional<TextRange> piece;
    std::optional<Fix> fix;
    /// `blockedAt` is one operator that does what the query spells out.
    bool isFused = false;
    /// Equal near misses have the same number, which counts from 0 in the order of Explanation::groups.
    std::size_t group = 0;
};

/// Near misses that fail at the same piece of the query, for the same reason.
struct MissGroup {
    /// All of them, closest first, and without their fix.
    std::vector<NearMiss> members;
    std::optional<Fix> fix;
    /// By place in `members`: whether the fix was seen to admit it.
    std::vector<bool> isAdmitted;

    /// A member, with the fix if that admits it.
    NearMiss at(std::size_t place) const;
    std::size_t admittedCount() const {
        return static_cast<std::size_t>(std::ranges::count(isAdmitted, true));
    }
};

struct Explanation {
    /// Closest first.
    std::vector<NearMiss> misses;
    /// How many there are, listed or not.
    std::size_t total = 0;
    /// False if a limit cut the search short, or the answer itself is incomplete.
    bool complete = true;
    /// The node that was asked about is part of the answer.
    bool nodeMatches = false;
    /// The near misses again, with equal ones gathered; closest first.
    std::vector<MissGroup> groups;
    /// How many groups there are, listed or not.
    std::size_t groupCount = 0;
};

struct ExplainOptions {
    /// If set, says why this node is not in the answer.
    NodeId node;
    /// Of near misses, and of groups.
    std::size_t most = 200;
};

/// `answer` is what `query` found, and `text` what `query` was parsed from; without it no fix is offered.
/// Fields are read from the answer's analyses.
Result<Explanation> explain(const Answer& answer, const Query& query, std::string_view text,
                            const ExplainOptions& options = {}, const Control& control = {});

/// A sentence; empty if the explanation is complete.
std::string whyIncomplete(const Answer& answer, const Explanation& explanation);

} // namespace opscope
