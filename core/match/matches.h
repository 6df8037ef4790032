#pragma once

#include "core/graph/model.h"

namespace opscope {

/// One place where a `find`, `repeat` or `graph` query holds.
struct Match {
    /// For `graph`, the first of `nodes`.
    NodeId root;
    /// In file order; for `graph`, in the order of declaration.
    std::vector<NodeId> nodes;
    /// A value for each label, or the id that names nothing; for `repeat`, such a run for each cell.
    std::vector<ValueId> bindings;
    /// For `repeat`: the nodes of each cell, output end first.
    std::vector<std::vector<NodeId>> cells;

    bool operator==(const Match&) const = default;
};

struct Matches {
    /// Without their "$"; for `graph`, the names of its nodes.
    std::vector<std::string> labels;
    /// In file order.
    std::vector<Match> list;
    /// False if a limit cut the search short, or there are gaps.
    bool complete = true;
    bool reachedLimit = false;
    /// What `find` or `repeat` needed and could not have.
    std::vector<std::string> gaps;

    /// The id that names nothing if there is no such label or the match leaves it unbound.
    ValueId bound(const Match& match, std::string_view label, std::size_t cell = 0) const {
        for (std::size_t place = 0; place < labels.size() && !match.bindings.empty(); ++place) {
            if (labels[place] == label)
                return match.bindings[cell * labels.size() + place];
        }
        return {};
    }
};

} // namespace opscope
