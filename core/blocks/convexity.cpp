#include "core/blocks/convexity.h"

#include "core/base/disjoint_sets.h"

#include <algorithm>

namespace opscope {

void ConvexTrimmer::trimAround(Vertex anchor) {
    if (table_.rows() == 1)
        return;
    const std::uint32_t column = table_.columnOf(anchor);
    std::vector<bool> late = rowsAfterDetours(column);
    if (late[table_.rowOf(anchor)]) {
        table_.removeRows(rowsBeforeDetours({anchor}));
        late = rowsAfterDetours(column);
    }
    table_.removeRows(late);
    const std::vector<std::uint32_t> pieces = piecesOf(column);
    keepPiece(pieces, pieces[table_.rowOf(anchor)]);
}

void ConvexTrimmer::trimLeast(std::uint32_t column) {
    const std::vector<bool> late = rowsAfterDetours(column);
    const std::vector<bool> early = rowsBeforeDetours(table_.alignment().column(column));
    table_.removeRows(std::ranges::count(early, true) < std::ranges::count(late, true) ? early : late);
    keepLargestPiece(column);
}

void ConvexTrimmer::keepLargestPiece(std::uint32_t column) {
    const std::vector<std::uint32_t> pieces = piecesOf(column);
    std::vector<std::uint32_t> sizes(pieces.size());
    for (const std::uint32_t piece : pieces)
        ++sizes[piece];
    keepPiece(pieces, std::ranges::max_element(sizes) - sizes.begin());
}

std::vector<bool> ConvexTrimmer::rowsAfterDetours(std::uint32_t column) {
    const std::vector<Vertex> members = table_.alignment().column(column);
    const Vertex last = std::ranges::max(members);
    std::uint32_t deepest = 0;
    for (const Vertex member : members)
        deepest = std::max(deepest, graph_[member].depth);
    ++search_;
    std::vector<Vertex> stack;
    const auto reachReaders = [&](Vertex vertex, bool hasLeft) {
        effort_.spend(1 + graph_.readers[vertex].size());
        for (const BareGraph::Link& link : graph_.readers[vertex]) {
            if (link.other > last)
                break;
            if (marks_[link.other] != search_ && graph_[link.other].depth <= deepest &&
                (hasLeft || table_.columnOf(link.other) != column)) {
                marks_[link.other] = search_;
                stack.push_back(link.other);
            }
        }
    };
    for (const Vertex member : members)
        reachReaders(member, false);
    while (!stack.empty()) {
        const Vertex vertex = stack.back();
        stack.pop_back();
        reachReaders(vertex, true);
    }
    std::vector<bool> late;
    for (const Vertex member : members)
        late.push_back(marks_[member] == search_);
    return late;
}

std::vector<bool> ConvexTrimmer::rowsBeforeDetours(const std::vector<Vertex>& ends) {
    const std::uint32_t column = table_.columnOf(ends.front());
    const std::uint32_t afterLeaving = search_;
    const std::uint32_t inside = ++search_;
    const std::uint32_t beforeDetour = ++search_;
    std::vector<bool> early(table_.rows());
    std::vector<std::pair<Vertex, bool>> stack;
    for (const Vertex end : ends)
        stack.emplace_back(end, false);
    while (!stack.empty()) {
        const auto [vertex, hasLeft] = stack.back();
        stack.pop_back();
        for (const BareGraph::Link& link : graph_.inputs[vertex]) {
            const bool isMember = table_.columnOf(link.other) == column;
            const std::uint32_t mark = hasLeft || !isMember ? beforeDetour : inside;
            if (marks_[link.other] >= mark || (!isMember && marks_[link.other] != afterLeaving))
                continue;
            marks_[link.other] = mark;
            stack.emplace_back(link.other, mark == beforeDetour);
            if (isMember && mark == beforeDetour)
                early[table_.rowOf(link.other)] = true;
        }
    }
    return early;
}

std::vector<std::uint32_t> ConvexTrimmer::piecesOf(std::uint32_t column) const {
    std::vector<std::uint32_t> pieces(table_.rows());
    DisjointSets joined(pieces.size());
    for (std::uint32_t row = 0; row < pieces.size(); ++row) {
        for (const BareGraph::Link& link : graph_.inputs[table_.at(row, column)]) {
            if (table_.columnOf(link.other) == column)
                joined.join(row, table_.rowOf(link.other));
        }
    }
    for (std::uint32_t row = 0; row < pieces.size(); ++row)
        pieces[row] = joined.leader(row);
    return pieces;
}

void ConvexTrimmer::keepPiece(const std::vector<std::uint32_t>& pieces, std::uint32_t kept) {
    std::vector<bool> isApart;
    for (const std::uint32_t piece : pieces)
        isApart.push_back(piece != kept);
    table_.removeRows(isApart);
}

} // namespace opscope
