#pragma once

#include "core/blocks/alignment.h"

#include <algorithm>

namespace opscope {

/// A repeat that waits to be accepted.
struct RepeatCandidate {
    Alignment alignment;
    /// See Worktable::predecessors.
    std::vector<std::uint32_t> predecessors;
    /// How much it would tidy a picture.
    std::size_t worth = 0;
    /// How many boxes there were when it was grown.
    std::uint32_t boxCount = 0;

    std::size_t followers() const { return predecessors.size() - std::ranges::count(predecessors, noIndex); }
    bool isChain() const { return 3 * followers() >= alignment.columns; }
};

} // namespace opscope
