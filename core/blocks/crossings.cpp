#include "core/blocks/crossings.h"

#include <algorithm>

namespace opscope {
namespace {

/// Whether the vertex beside `member` in a neighbouring column has a link to `other` too.
bool isSharedWithNeighbour(const Worktable& table, const BareGraph::Links& links, Vertex member,
                           Vertex other) {
    constexpr std::size_t mostLinks = 16;
    const std::uint32_t column = table.columnOf(member);
    return std::ranges::any_of(std::array{column - 1, column + 1}, [&](std::uint32_t neighbour) {
        if (neighbour >= table.columns())
            return false;
        const auto others = links[table.at(table.rowOf(member), neighbour)];
        return others.size() <= mostLinks && std::ranges::count(others, other, &BareGraph::Link::other) > 0;
    });
}

/// A value crosses the cuts from `first` to `last`.
struct ValueSpan {
    Vertex producer = 0;
    std::uint32_t output = 0;
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    auto operator<=>(const ValueSpan&) const = default;
};

/// Of several spans of one value, the longest counts.
std::vector<std::int32_t> countByCut(std::vector<ValueSpan> spans, std::size_t cuts) {
    // They are nearly in order, which a merge sort is quicker at.
    std::ranges::stable_sort(spans);
    std::vector<std::int32_t> counts(cuts + 1);
    for (std::size_t place = 0; place < spans.size(); ++place) {
        const ValueSpan& span = spans[place];
        if (place + 1 < spans.size() && spans[place + 1].producer == span.producer &&
            spans[place + 1].output == span.output)
            continue;
        ++counts[span.first];
        --counts[span.last + 1];
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    counts.pop_back();
    return counts;
}

} // namespace

Crossings::Crossings(const Worktable& table, std::uint32_t column, Outside outside)
    : members(table.alignment().column(column)) {
    const BareGraph& graph = table.graph();
    std::erase_if(members, [&](Vertex member) { return !graph.isData(member); });
    std::ranges::sort(members);
    const auto counts = [&](const BareGraph::Links& links, Vertex member, Vertex other) {
        return !table.isFree(other) ||
               (outside == Outside::Counted && !isSharedWithNeighbour(table, links, member, other));
    };
    std::vector<ValueSpan> taken;
    std::vector<ValueSpan> given;
    for (std::uint32_t place = 0; place < members.size(); ++place) {
        const Vertex member = members[place];
        for (const BareGraph::Link& link : graph.inputs[member]) {
            if (!graph.isData(link.other) || !counts(graph.inputs, member, link.other))
                continue;
            const bool isOwn = table.columnOf(link.other) == column;
            const auto first = isOwn ? std::ranges::upper_bound(members, link.other) - members.begin() : 0;
            taken.push_back({link.other, link.output, static_cast<std::uint32_t>(first), place});
            if (isOwn)
                given.push_back(taken.back());
        }
        for (const BareGraph::Link& link : graph.readers[member]) {
            if (table.columnOf(link.other) != column && graph.isData(link.other) &&
                counts(graph.readers, member, link.other))
                given.push_back({member, link.output, place + 1, nextIndex(members)});
        }
    }
    if (outside == Outside::Counted) {
        entering = countByCut(std::move(taken), members.size() + 1);
        leaving = countByCut(std::move(given), members.size() + 1);
    } else {
        taken.insert(taken.end(), given.begin(), given.end());
        passing = countByCut(std::move(taken), members.size() + 1);
    }
}

} // namespace opscope
