#include "core/blocks/block_shaper.h"

#include "core/base/disjoint_sets.h"
#include "core/blocks/crossings.h"

#include <map>
#include <set>

namespace opscope {
namespace {

using VertexRole = BareGraph::Role;

/// A block of fewer operators counts only where it comes `shortestTinyRun` times in a row.
constexpr std::uint32_t fewestBlockOperators = 3;
constexpr std::uint32_t shortestTinyRun = 4;
/// In all instances together. Less comes about by chance.
constexpr std::uint32_t fewestRepeatOperators = 8;

/// The column nearest to the middle that follows another, or noIndex.
std::uint32_t followingColumn(const std::vector<std::uint32_t>& predecessors) {
    const std::uint32_t columns = nextIndex(predecessors);
    for (std::uint32_t step = 0; step < columns; ++step) {
        const std::uint32_t column = (columns / 2 + step) % columns;
        if (predecessors[column] != noIndex)
            return column;
    }
    return noIndex;
}

/// The first, the middle and the last.
std::set<std::uint32_t> sampleColumns(const Worktable& table) {
    return {0, table.columns() / 2, table.columns() - 1};
}

/// The sample with the most wires.
std::uint32_t busiestColumn(const Worktable& table) {
    std::uint32_t busiest = 0;
    std::size_t most = 0;
    for (const std::uint32_t column : sampleColumns(table)) {
        const std::size_t wires = Crossings(table, column, Crossings::Outside::Counted).extraWires();
        if (wires >= most) {
            busiest = column;
            most = wires;
        }
    }
    return busiest;
}

/// Whether a column begins with the last step of the block before it: an activation, say, whose result forks.
bool beginsWithStray(const BareGraph& graph, const Crossings& crossings, std::ptrdiff_t begin,
                     std::ptrdiff_t end) {
    constexpr std::ptrdiff_t shortestBlock = 8;
    if (end - begin < shortestBlock)
        return false;
    const Vertex first = crossings.members[begin];
    return graph[first].role == VertexRole::Other && graph.readers[first].size() > 1 &&
           crossings.entering[begin] > 0 && crossings.entering[begin + 1] == 1 &&
           crossings.entering[begin + 2] > 1;
}

/// The length of the longest section that a column both begins and ends with, such as the MLP of the layer
/// before and its own, or 0.
std::ptrdiff_t overrunOf(const BareGraph& graph, const Crossings& crossings, std::ptrdiff_t begin,
                         std::ptrdiff_t end) {
    constexpr std::ptrdiff_t shortestSection = 7;
    const auto members = std::span(crossings.members);
    const auto labelOf = [&](Vertex member) { return graph[member].label; };
    for (std::ptrdiff_t length = (end - begin - 1) / 2; length >= shortestSection; --length) {
        if (crossings.entering[begin + length] == 1 && crossings.entering[end - length] == 1 &&
            std::ranges::equal(members.subspan(begin, length), members.subspan(end - length, length), {},
                               labelOf, labelOf))
            return length;
    }
    return 0;
}

/// Whether a column is one section several times in a row, so that it is not the shortest period.
bool repeatsOneSection(const BareGraph& graph, const Crossings& crossings) {
    const auto members = std::span(crossings.members);
    const auto labelOf = [&](Vertex member) { return graph[member].label; };
    for (std::size_t period = 1; 2 * period <= members.size(); ++period) {
        if (members.size() % period == 0 && crossings.entering[period] == 1 &&
            crossings.leaving[period] == 1 &&
            std::ranges::equal(members.subspan(period), members.first(members.size() - period), {}, labelOf,
                               labelOf))
            return true;
    }
    return false;
}

} // namespace

void BlockShaper::grow(Seed seed) {
    const std::uint32_t columns = nextIndex(seed);
    const std::uint32_t guide = columns / 2;
    const Vertex anchor = seed[guide];
    effort_.spend(columns);
    table_.load({columns, std::move(seed)});
    lockstep_.growUpstream(guide);
    trimmer_.trimAround(anchor);
    lockstep_.growDownstream(guide);
    trimmer_.trimAround(anchor);
}

void BlockShaper::growWithColumns(const Alignment& alignment, const std::vector<std::uint32_t>& columns) {
    std::uint32_t row = 0;
    while (row + 1 < alignment.rows() && !graph_.isData(alignment.at(row, 0)))
        ++row;
    Seed seed;
    for (const std::uint32_t column : columns)
        seed.push_back(alignment.at(row, column));
    grow(std::move(seed));
}

std::optional<RepeatCandidate> BlockShaper::finish() {
    if (rowsWithRoles({VertexRole::Auxiliary}) == table_.rows())
        return std::nullopt;
    RepeatCandidate candidate;
    std::uint32_t column = cutEnds(candidate);
    if (dropBypassedColumns())
        column = cutEnds(candidate);
    if (rowsWithRoles({VertexRole::Auxiliary}) == table_.rows())
        return std::nullopt;
    const bool isChain = candidate.isChain();
    const std::size_t operators = rowsWithRoles({VertexRole::Computing, VertexRole::Other});
    if (operators < fewestBlockOperators) {
        keepLongRuns(isChain ? candidate.predecessors : table_.predecessors());
        candidate.worth = table_.alignment().cells.size();
        candidate.setPredecessors(table_.predecessors());
    } else if (isChain || operators * table_.columns() >= fewestRepeatOperators) {
        candidate.worth = worthOfTable(column, isChain);
    }
    if (candidate.worth == 0)
        return std::nullopt;
    candidate.alignment = table_.alignment();
    candidate.range = std::ranges::minmax(candidate.alignment.cells);
    candidate.boxCount = boxes_.boxCount();
    return candidate;
}

std::uint32_t BlockShaper::cutEnds(RepeatCandidate& candidate) {
    candidate.setPredecessors(table_.predecessors());
    const bool isChain = candidate.isChain();
    const std::uint32_t column = isChain ? followingColumn(candidate.predecessors) : busiestColumn(table_);
    if (isChain)
        slideToNaturalBoundary(column);
    else
        trimRaggedEnds(column);
    keepDataBetween(column, 0, noIndex);
    trimmer_.keepLargestPiece(column);
    return column;
}

/// Where many columns read one value twice, one that reads two values is another block: a residual block with
/// a projection, or attention to another sequence.
bool BlockShaper::dropBypassedColumns() {
    for (const std::uint32_t sample : sampleColumns(table_)) {
        const std::vector<std::uint32_t> kept = columnsThatForkLike(sample);
        if (kept.size() < table_.columns() && kept.size() > 1 && 3 * kept.size() > table_.columns()) {
            growWithColumns(table_.alignment(), kept);
            return true;
        }
    }
    return false;
}

std::vector<std::uint32_t> BlockShaper::columnsThatForkLike(std::uint32_t sample) const {
    std::map<Vertex, std::uint32_t> firstReaders;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> forks;
    for (std::uint32_t row = 0, rows = table_.rows(); row < rows; ++row) {
        const Vertex member = table_.at(row, sample);
        if (const Vertex source = onlyOuterSource(member); source != noIndex && graph_.isData(member)) {
            if (const auto [first, isNew] = firstReaders.emplace(source, row); !isNew)
                forks.emplace_back(first->second, row);
        }
    }
    std::vector<std::uint32_t> kept;
    for (std::uint32_t column = 0; column < table_.columns(); ++column) {
        const auto isSplit = [&](const auto& fork) {
            const Vertex one = onlyOuterSource(table_.at(fork.first, column));
            const Vertex other = onlyOuterSource(table_.at(fork.second, column));
            const Vertex later = std::max(one, other);
            return one != other && later != noIndex && graph_[later].role != VertexRole::Conversion;
        };
        if (std::ranges::none_of(forks, isSplit))
            kept.push_back(column);
    }
    return kept;
}

Vertex BlockShaper::onlyOuterSource(Vertex member) const {
    Vertex source = noIndex;
    for (const BareGraph::Link& link : graph_.inputs[member]) {
        const bool isOuter =
            table_.columnOf(link.other) != table_.columnOf(member) && graph_.isData(link.other);
        if (isOuter && std::exchange(source, link.other) != noIndex)
            return noIndex;
    }
    return source;
}

/// A chain can be cut anywhere in its period, as far as its two ends allow. Growth has put the cut as far
/// upstream as it goes, and this moves it to the last place where the fewest values cross.
void BlockShaper::slideToNaturalBoundary(std::uint32_t column) {
    const Crossings crossings(table_, column, Crossings::Outside::Ignored);
    const std::vector<Vertex>& members = crossings.members;
    const auto costOf = [&](std::size_t cut) {
        // A conversion prepares for what follows it, and a product waits for its bias or activation.
        const bool endsWell =
            graph_[members[(cut == 0 ? members.size() : cut) - 1]].role == VertexRole::Other;
        return 2 * crossings.passing[cut] + (endsWell ? 0 : 1);
    };
    const auto dataRows = [&] { return table_.rows() - rowsWithRoles({VertexRole::Auxiliary}); };
    const std::uint32_t period = dataRows();
    for (std::size_t present = 0, cut = 1; cut < members.size() && !effort_.isOver(); ++cut) {
        if (costOf(cut) > costOf(present) || table_.columnOf(members[cut]) != column)
            continue;
        Alignment before = table_.alignment();
        effort_.spend(before.cells.size());
        keepDataBetween(column, members[cut], noIndex);
        lockstep_.growDownstream(column);
        trimmer_.trimAround(members[cut]);
        if (dataRows() < period) {
            table_.load(std::move(before));
            return;
        }
        present = cut;
    }
}

/// Growth runs on into whatever happens to be alike around the instances. A few nodes are worth giving up
/// for each value less that crosses.
void BlockShaper::trimRaggedEnds(std::uint32_t column) {
    const Crossings crossings(table_, column, Crossings::Outside::Counted);
    const auto count = std::ssize(crossings.members);
    const std::ptrdiff_t price = std::max<std::ptrdiff_t>(4, count / 4);
    const auto entryCost = [&](std::ptrdiff_t cut) {
        return price * std::max(1, crossings.entering[cut]) + cut;
    };
    const auto exitCost = [&](std::ptrdiff_t cut) {
        return price * std::max(1, crossings.leaving[cut]) - cut;
    };
    std::ptrdiff_t begin = 0;
    std::ptrdiff_t end = count;
    for (std::ptrdiff_t bestBegin = 0, cut = 1; cut <= count; ++cut) {
        if (entryCost(cut - 1) < entryCost(bestBegin))
            bestBegin = cut - 1;
        if (entryCost(bestBegin) + exitCost(cut) < entryCost(begin) + exitCost(end)) {
            begin = bestBegin;
            end = cut;
        }
    }
    begin += overrunOf(graph_, crossings, begin, end);
    begin += beginsWithStray(graph_, crossings, begin, end) ? 1 : 0;
    if (end - begin == count)
        return;
    keepDataBetween(column, crossings.members[begin], crossings.members[end - 1]);
    trimmer_.trimLeast(column);
}

/// Keeps the data rows from `first` to `last`, and the auxiliary ones that serve them or no other node.
void BlockShaper::keepDataBetween(std::uint32_t column, Vertex first, Vertex last) {
    std::vector<Vertex> members = table_.alignment().column(column);
    std::ranges::sort(members, std::greater());
    std::vector<bool> isRemoved(members.size());
    const auto stays = [&](const BareGraph::Link& link) {
        return table_.columnOf(link.other) == column && !isRemoved[table_.rowOf(link.other)];
    };
    for (const Vertex member : members) {
        const auto readers = graph_.readers[member];
        isRemoved[table_.rowOf(member)] = graph_.isData(member) || readers.empty()
                                              ? member < first || member > last
                                              : std::ranges::none_of(readers, stays);
    }
    table_.removeRows(isRemoved);
}

void BlockShaper::keepLongRuns(const std::vector<std::uint32_t>& predecessors) {
    DisjointSets runs(predecessors.size());
    for (std::uint32_t column = 0; column < predecessors.size(); ++column) {
        if (predecessors[column] != noIndex)
            runs.join(predecessors[column], column);
    }
    std::vector<std::uint32_t> lengths(predecessors.size());
    for (std::uint32_t column = 0; column < predecessors.size(); ++column)
        ++lengths[runs.leader(column)];
    std::vector<std::uint32_t> kept;
    for (std::uint32_t column = 0; column < predecessors.size(); ++column) {
        if (lengths[runs.leader(column)] >= shortestTinyRun)
            kept.push_back(column);
    }
    if (kept.size() < predecessors.size())
        table_.load(table_.alignment().withColumns(kept));
}

std::uint32_t BlockShaper::rowsWithRoles(std::initializer_list<VertexRole> roles) const {
    std::uint32_t count = 0;
    for (const Vertex member : table_.alignment().column(table_.columns() / 2))
        count += std::ranges::count(roles, graph_[member].role);
    return count;
}

/// The nodes that it covers, in quarters, less one for each box's way in and out and two for each further
/// wire. So a block goes before its own parts. Outside a chain such wires mean a ragged piece, and cost much
/// more.
std::size_t BlockShaper::worthOfTable(std::uint32_t column, bool isChain) const {
    const Crossings crossings(table_, column, Crossings::Outside::Counted);
    if (repeatsOneSection(graph_, crossings))
        return 0;
    const std::size_t extraWires = crossings.extraWires();
    const std::size_t rows = table_.rows();
    std::size_t saved = rows - std::min(rows, 2 + 2 * extraWires);
    if (isChain)
        saved = std::max<std::size_t>(saved, 1);
    else if (extraWires > 0)
        saved = saved < 2 * (1 + extraWires) ? 0 : saved / (1 + extraWires);
    return 4 * saved * table_.columns();
}

} // namespace opscope
