#include "core/blocks/convexity.h"

#include <algorithm>

namespace opscope {

void ConvexTrimmer::trim(std::uint32_t column, std::uint32_t anchor) {
    if (table_.rows() == 1)
        return;
    const Vertex kept = table_.at(anchor, column);
    std::vector<bool> late = rowsAfterDetours(column);
    if (late[anchor]) {
        table_.removeRows(rowsBeforeDetours(kept));
        late = rowsAfterDetours(column);
    }
    table_.removeRows(late);
    table_.removeRows(rowsApartFrom(kept));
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

std::vector<bool> ConvexTrimmer::rowsBeforeDetours(Vertex anchor) {
    const std::uint32_t column = table_.columnOf(anchor);
    const std::uint32_t afterLeaving = search_;
    const std::uint32_t inside = ++search_;
    const std::uint32_t beforeDetour = ++search_;
    std::vector<bool> early(table_.rows());
    std::vector<std::pair<Vertex, bool>> stack{{anchor, false}};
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

std::vector<bool> ConvexTrimmer::rowsApartFrom(Vertex anchor) const {
    std::vector<bool> apart(table_.rows(), true);
    apart[table_.rowOf(anchor)] = false;
    for (std::vector<Vertex> stack{anchor}; !stack.empty();) {
        const Vertex vertex = stack.back();
        stack.pop_back();
        for (const auto links : {graph_.inputs[vertex], graph_.readers[vertex]}) {
            for (const BareGraph::Link& link : links) {
                if (table_.columnOf(link.other) == table_.columnOf(anchor) && apart[table_.rowOf(link.other)]) {
                    apart[table_.rowOf(link.other)] = false;
                    stack.push_back(link.other);
                }
            }
        }
    }
    return apart;
}

} // namespace opscope
