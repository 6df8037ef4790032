#pragma once

#include "core/blocks/effort.h"
#include "core/blocks/worktable.h"

namespace opscope {

/// Removes rows from a worktable until one column is convex and connected. A column is convex if it has no
/// detour: a path that leaves it and comes back.
class ConvexTrimmer {
public:
    ConvexTrimmer(Worktable& table, Effort& effort)
        : table_(table), graph_(table.graph()), effort_(effort), marks_(graph_.size()) {}

    /// The row `anchor` stays.
    void trim(std::uint32_t column, std::uint32_t anchor);

private:
    /// Marks what paths reach after they have left the column, and returns the rows among it.
    std::vector<bool> rowsAfterDetours(std::uint32_t column);
    /// The rows from which a detour leads to `anchor`. It needs the marks of rowsAfterDetours.
    std::vector<bool> rowsBeforeDetours(Vertex anchor);
    std::vector<bool> rowsApartFrom(Vertex anchor) const;

    Worktable& table_;
    const BareGraph& graph_;
    Effort& effort_;
    /// By vertex: the last search that reached it.
    std::vector<std::uint32_t> marks_;
    std::uint32_t search_ = 0;
};

} // namespace opscope
