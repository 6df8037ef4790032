#pragma once

#include "core/blocks/candidate.h"
#include "core/blocks/worktable.h"

namespace opscope {

/// Tells which candidates go before one that is worth more, since of two that overlap the later can only lie
/// within the earlier or beside it.
class Precedence {
public:
    /// It uses the table for as long as it lives.
    Precedence(Worktable& table, const RepeatCandidate& favourite) : table_(table), favourite_(favourite) {}

    /// By their places and sizes alone: whether either of the next two can hold, now or once the rival is
    /// grown again.
    bool mayYieldTo(const RepeatCandidate& rival) const;
    /// Whether a rival goes on where the favourite ends. So all layers go before all but the first, and a run
    /// of residual blocks before the stretch of it that two stages have in common.
    bool isOutrunBy(const RepeatCandidate& rival);
    /// Whether a chain, or a much larger block, holds instances of the favourite, and cuts through none of
    /// them and none of their runs.
    bool nestsIn(const RepeatCandidate& rival);

private:
    bool isLongerVariant(const RepeatCandidate& rival) const;
    bool isCloseInWorth(const RepeatCandidate& rival) const;
    bool hasMoreRuns(const RepeatCandidate& rival) const;
    bool mayBeSplitBy(const RepeatCandidate& rival) const;
    bool mayNestIn(const RepeatCandidate& rival) const;
    /// By column: how many of its vertices the favourite has too.
    std::vector<std::uint32_t> sharesOf(const Alignment& other);
    bool sharesAnEndWith(const Alignment& other) const;
    void loadFavourite();

    Worktable& table_;
    const RepeatCandidate& favourite_;
    bool isLoaded_ = false;
};

} // namespace opscope
