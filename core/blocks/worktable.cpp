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
    std::vector<std::uint32_t> before(columns(), noIndex);
    std::vector<bool> isFollowed(columns());
    for (const Vertex vertex : alignment_.cells) {
        const std::uint32_t column = columnOf(vertex);
        if (before[column] != noIndex)
            continue;
        for (const BareGraph::Link& link : graph_.inputs[vertex]) {
            const std::uint32_t source = columnOf(link.other);
            if (source != column && source != noIndex && !isFollowed[source] && graph_.isData(link.other)) {
                before[column] = source;
                isFollowed[source] = true;
                break;
            }
        }
    }
    return before;
}

} // namespace opscope
