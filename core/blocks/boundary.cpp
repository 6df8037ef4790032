#include "core/blocks/boundary.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// A place in a column's period: before the data vertex `next`.
struct PeriodCut {
    Vertex next = 0;
    std::uint32_t cost = 0;
};

/// A conversion prepares for what follows it, and a product waits for its bias or activation.
bool endsBlockBadly(const BareGraph& graph, Vertex vertex) {
    return graph[vertex].role == BareGraph::Role::Conversion || graph[vertex].role == BareGraph::Role::Computing;
}

/// In order. The first is the present one.
std::vector<PeriodCut> cutsOfPeriod(const Worktable& table, std::uint32_t column) {
    const BareGraph& graph = table.graph();
    std::vector<Vertex> members = table.alignment().column(column);
    std::erase_if(members, [&](Vertex member) { return !graph.isData(member); });
    std::ranges::sort(members);
    std::map<std::pair<Vertex, std::uint32_t>, std::size_t> lastReaders;
    for (std::size_t place = 0; place < members.size(); ++place) {
        for (const BareGraph::Link& link : graph.inputs[members[place]]) {
            if (!table.isFree(link.other) && graph.isData(link.other))
                lastReaders[{link.other, link.output}] = place;
        }
    }
    std::vector<std::int32_t> changes(members.size() + 1);
    for (const auto& [value, lastReader] : lastReaders) {
        const bool isOwn = table.columnOf(value.first) == column;
        ++changes[isOwn ? std::ranges::upper_bound(members, value.first) - members.begin() : 0];
        --changes[lastReader + 1];
    }
    std::vector<PeriodCut> cuts;
    std::uint32_t crossing = 0;
    for (std::size_t place = 0; place < members.size(); ++place) {
        crossing += changes[place];
        const Vertex before = members[(place + members.size() - 1) % members.size()];
        cuts.push_back({members[place], 2 * crossing + (endsBlockBadly(graph, before) ? 1 : 0)});
    }
    return cuts;
}

/// The data rows before `next`, and the auxiliary ones that serve no others.
std::vector<bool> rowsBeforeCut(const Worktable& table, Vertex next) {
    const BareGraph& graph = table.graph();
    const std::uint32_t column = table.columnOf(next);
    std::vector<Vertex> members = table.alignment().column(column);
    std::ranges::sort(members, std::greater());
    std::vector<bool> before(members.size());
    for (const Vertex member : members) {
        const auto readsFromBeyond = [&](const BareGraph::Link& link) {
            return table.columnOf(link.other) == column && !before[table.rowOf(link.other)];
        };
        before[table.rowOf(member)] =
            member < next && (graph.isData(member) || std::ranges::none_of(graph.readers[member], readsFromBeyond));
    }
    return before;
}

std::uint32_t dataRowCount(const Worktable& table, std::uint32_t column) {
    std::uint32_t count = 0;
    for (std::uint32_t row = 0; row < table.rows(); ++row)
        count += table.graph().isData(table.at(row, column)) ? 1 : 0;
    return count;
}

/// The column nearest to the middle that follows another, or noIndex.
std::uint32_t followingColumn(const Worktable& table) {
    const std::vector<std::uint32_t> predecessors = table.predecessors();
    for (std::uint32_t step = 0; step < table.columns(); ++step) {
        const std::uint32_t column = (table.columns() / 2 + step) % table.columns();
        if (predecessors[column] != noIndex)
            return column;
    }
    return noIndex;
}

} // namespace

void slideToNaturalBoundary(Worktable& table, Lockstep& lockstep, ConvexTrimmer& trimmer, Effort& effort) {
    const std::uint32_t column = followingColumn(table);
    if (column == noIndex)
        return;
    const std::vector<PeriodCut> cuts = cutsOfPeriod(table, column);
    std::uint32_t least = cuts.empty() ? 0 : cuts.front().cost;
    for (std::size_t place = 1; place < cuts.size() && !effort.isOver(); ++place) {
        const PeriodCut& cut = cuts[place];
        if (cut.cost > least || table.columnOf(cut.next) != column)
            continue;
        Alignment before = table.alignment();
        effort.spend(before.cells.size());
        table.removeRows(rowsBeforeCut(table, cut.next));
        lockstep.growDownstream(column);
        trimmer.trim(column, table.rowOf(cut.next));
        if (dataRowCount(table, column) < cuts.size()) {
            table.load(std::move(before));
            return;
        }
        least = cut.cost;
    }
}

} // namespace opscope
