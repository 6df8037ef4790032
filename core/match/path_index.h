#pragma once

#include "core/match/big_count.h"
#include "core/match/walk.h"

namespace opscope {

class PathCounts;

/// Counts the paths of a walk exactly and finds any of them by its number. Paths are numbered from 0 in file
/// order: by start, then by each next node. The walk must outlive it; any thread may read it.
class PathIndex {
public:
    /// Past `cellsPerBlock` partial counts, most are dropped, and worked out again when a path is looked up.
    static Result<PathIndex> build(const Walk& walk, const Control& control = {},
                                   std::size_t cellsPerBlock = 1U << 18U);

    const BigCount& count() const { return count_; }

    /// Calls `visit` with each path from number `first` on, until it returns false.
    Result<void> forEach(const BigCount& first, const std::function<bool(const Path&)>& visit,
                         const Control& control = {}) const;

    /// At most `most` paths from number `first` on.
    Result<std::vector<Path>> paths(const BigCount& first, std::size_t most,
                                    const Control& control = {}) const;

private:
    class Cursor;

    PathIndex() = default;

    const Walk* walk_ = nullptr;
    BigCount count_;
    std::shared_ptr<const PathCounts> counts_;
};

} // namespace opscope
