#include "core/blocks/worktable.h"

#include <algorithm>

namespace opscope {

void Worktable::load(Alignment alignment) {
    for (const Vertex vertex : alignment_.cells)
        seats_[vertex] = {};
    alignment_ = std::move(alignment);
    for (std::uint32_t row = 0, count = rows(); row < count; ++row) {
        for (std::uint32_t column = 0; column < columns(); ++column)
            seats_[at(row, column)] = {column, row};
    }
}

bool Worktable::addRow(std::span<const Vertex> row) {
    const std::uint32_t place = rows();
    for (std::uint32_t column = 0; column < row.size(); ++column) {
        if (!isFree(row[column])) {
            for (const Vertex seated : row.first(column))
                seats_[seated] = {};
            return false;
        }
        seats_[row[column]] = {column, place};
    }
    alignment_.cells.insert(alignment_.cells.end(), row.begin(), row.end());
    return true;
}

void Worktable::removeRows(const std::vector<bool>& isRemoved) {
    if (std::ranges::find(isRemoved, true) == isRemoved.end())
        return;
    Alignment rest{columns(), {}};
    for (std::uint32_t row = 0; row < isRemoved.size(); ++row) {
        if (!isRemoved[row])
            rest.cells.insert(rest.cells.end(), alignment_.row(row).begin(), alignment_.row(row).end());
    }
    load(std::move(rest));
}

bool Worktable::columnsAgree() const {
    using Edges = std::vector<std::array<std::uint32_t, 3>>;
    const auto listInnerInputs = [&](Vertex vertex, Edges& edges) {
        edges.clear();
        for (const BareGraph::Link& link : graph_.inputs[vertex]) {
            if (columnOf(link.other) == columnOf(vertex))
                edges.push_back({link.slot, rowOf(link.other), link.output});
        }
    };
    Edges wanted;
    Edges found;
    for (std::uint32_t row = 0, count = rows(); row < count; ++row) {
        listInnerInputs(at(row, 0), wanted);
        std::ranges::sort(wanted);
        for (const Vertex vertex : alignment_.row(row).subspan(1)) {
            listInnerInputs(vertex, found);
            if (found != wanted)
                std::ranges::sort(found);
            if (found != wanted || graph_[vertex].label != graph_[at(row, 0)].label)
                return false;
        }
    }
    return true;
}

std::vector<std::uint32_t> Worktable::predecessors() const {
    // Depths count from 1 here. Data from outside that lies deeper than the predecessor's has come by a gap.
    struct Sources {
        std::uint32_t column = noIndex;
        std::uint32_t columnDepth = 0;
        std::uint32_t outsideDepth = 0;
    };
    std::vector<Sources> sources(columns());
    for (const Vertex vertex : alignment_.cells) {
        Sources& own = sources[columnOf(vertex)];
        for (const BareGraph::Link& link : graph_.inputs[vertex]) {
            if (columnOf(link.other) == columnOf(vertex) || !graph_.isData(link.other) ||
                !graph_.isData(vertex))
                continue;
            const std::uint32_t depth = graph_[link.other].depth + 1;
            if (isFree(link.other))
                own.outsideDepth = std::max(own.outsideDepth, depth);
            else if (depth > own.columnDepth)
                own = {columnOf(link.other), depth, own.outsideDepth};
        }
    }
    std::vector<std::uint32_t> before(columns(), noIndex);
    std::vector<bool> isFollowed(columns());
    for (std::uint32_t column = 0; column < columns(); ++column) {
        const Sources& own = sources[column];
        if (own.column != noIndex && own.outsideDepth <= own.columnDepth && !isFollowed[own.column]) {
            before[column] = own.column;
            isFollowed[own.column] = true;
        }
    }
    return before;
}

} // namespace opscope
