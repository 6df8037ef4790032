#pragma once

#include "core/blocks/alignment.h"

#include <algorithm>

namespace opscope {

/// A repeat that waits to be accepted.
struct RepeatCandidate {
    Alignment alignment;
    /// See Worktable::predecessors.
    std::vector<std::uint32_t> predecessors;
    /// How many columns have one.
    std::size_t followers = 0;
    /// How much it would tidy a picture.
    std::size_t worth = 0;
    /// Its lowest and its highest vertex.
    std::ranges::minmax_result<Vertex> range{};
    /// How many boxes there were when it was grown.
    std::uint32_t boxCount = 0;

    void setPredecessors(std::vector<std::uint32_t> found) {
        predecessors = std::move(found);
        followers = predecessors.size() - std::ranges::count(predecessors, noIndex);
    }

    bool isChain() const { return 3 * followers >= predecessors.size(); }
};

} // namespace opscope
