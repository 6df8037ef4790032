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

    /// The vertex `anchor` stays, and tells the column.
    void trimAround(Vertex anchor);
    /// Removes what lies before the detours or what lies after them, whichever is less.
    void trimLeast(std::uint32_t column);
    void keepLargestPiece(std::uint32_t column);

private:
    /// Marks what paths reach after they have left the column, and returns the rows among it.
    std::vector<bool> rowsAfterDetours(std::uint32_t column);
    /// The rows from which a detour leads to one of `ends`. It needs the marks of rowsAfterDetours.
    std::vector<bool> rowsBeforeDetours(const std::vector<Vertex>& ends);
    /// By row: a row that stands for its connected piece.
    std::vector<std::uint32_t> piecesOf(std::uint32_t column) const;
    void keepPiece(const std::vector<std::uint32_t>& pieces, std::uint32_t kept);

    Worktable& table_;
    const BareGraph& graph_;
    Effort& effort_;
    /// By vertex: the last search that reached it.
    std::vector<std::uint32_t> marks_;
    std::uint32_t search_ = 0;
};

} // namespace opscope
