#pragma once

#include "core/blocks/candidate.h"
#include "core/blocks/convexity.h"
#include "core/blocks/lockstep.h"
#include "core/blocks/seeds.h"

namespace opscope {

/// Makes candidates: it grows a seed as far as it goes, and cuts the result where a block naturally ends.
class BlockShaper {
public:
    BlockShaper(Worktable& table, const BoxTree& boxes, Effort& effort)
        : table_(table),
          graph_(table.graph()),
          boxes_(boxes),
          effort_(effort),
          lockstep_(table, boxes, effort),
          trimmer_(table, effort) {}

    /// Leaves the largest alignment around `seed` on the table.
    void grow(Seed seed);
    /// Grows some columns of an alignment anew, as the others no longer hold them back.
    void growWithColumns(const Alignment& alignment, const std::vector<std::uint32_t>& columns);
    /// Makes one more column of the table convex.
    void straighten(std::uint32_t column) { trimmer_.trimLeast(column); }
    /// From what is on the table. There is none if that is noise.
    std::optional<RepeatCandidate> finish();

private:
    /// Sets the candidate's predecessors, and returns the column that it went by.
    std::uint32_t cutEnds(RepeatCandidate& candidate);
    bool dropBypassedColumns();
    std::vector<std::uint32_t> columnsThatForkLike(std::uint32_t sample) const;
    /// noIndex unless there is exactly one data vertex outside its column that it reads.
    Vertex onlyOuterSource(Vertex member) const;
    void slideToNaturalBoundary(std::uint32_t column);
    void trimRaggedEnds(std::uint32_t column);
    void keepDataBetween(std::uint32_t column, Vertex first, Vertex last);
    void keepLongRuns(const std::vector<std::uint32_t>& predecessors);
    std::uint32_t rowsWithRoles(std::initializer_list<BareGraph::Role> roles) const;
    std::size_t worthOfTable(std::uint32_t column, bool isChain) const;

    Worktable& table_;
    const BareGraph& graph_;
    const BoxTree& boxes_;
    Effort& effort_;
    Lockstep lockstep_;
    ConvexTrimmer trimmer_;
};

} // namespace opscope
