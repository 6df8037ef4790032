#include "core/layout/ranking.h"

#include "core/base/disjoint_sets.h"
#include "core/layout/side_by_side.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace opscope {
namespace {

using Kind = Level::Item::Kind;

/// The indices of the arcs that leave each item and pass `keep`.
template <typename Keep>
Adjacency<std::uint32_t> arcsByOrigin(const Level& level, const Keep& keep) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> entries;
    entries.reserve(level.arcs.size());
    for (std::uint32_t arc = 0; arc < level.arcs.size(); ++arc) {
        if (keep(level.arcs[arc]))
            entries.emplace_back(level.arcs[arc].from, arc);
    }
    return {level.items.size(), entries};
}

/// Where a cycle blocks the way, the earliest item left goes next.
std::vector<std::uint32_t> sortItems(Level& level, const Adjacency<std::uint32_t>& outgoing) {
    std::vector<std::uint32_t> waiting(level.items.size());
    for (const Level::Arc& arc : level.arcs)
        waiting[arc.to] += arc.leadsBack ? 0 : 1;
    std::vector<std::uint32_t> order;
    std::vector<bool> taken(level.items.size());
    const auto take = [&](std::uint32_t item) {
        taken[item] = true;
        order.push_back(item);
    };
    for (std::uint32_t item = 0; item < level.items.size(); ++item) {
        if (waiting[item] == 0)
            take(item);
    }
    std::uint32_t earliest = 0;
    for (std::size_t next = 0; next < level.items.size(); ++next) {
        if (next == order.size()) {
            while (taken[earliest])
                ++earliest;
            take(earliest);
        }
        for (const std::uint32_t index : outgoing[order[next]]) {
            Level::Arc& arc = level.arcs[index];
            arc.leadsBack = taken[arc.to];
            if (!arc.leadsBack && --waiting[arc.to] == 0)
                take(arc.to);
        }
    }
    return order;
}

/// Puts each item as low as its readers allow, but for the `pins`: pairs of an item and its rank.
void rankLow(Level& level, const Adjacency<std::uint32_t>& outgoing, std::span<const std::uint32_t> order,
             std::span<const std::pair<std::uint32_t, std::uint32_t>> pins) {
    std::vector<Level::Item>& items = level.items;
    const auto forEachReader = [&](std::uint32_t item, const auto& visit) {
        for (const std::uint32_t arc : outgoing[item]) {
            if (!level.arcs[arc].leadsBack)
                visit(level.arcs[arc].to);
        }
    };
    const auto pushReadersDown = [&] {
        for (const std::uint32_t item : order)
            forEachReader(item, [&](std::uint32_t reader) {
                items[reader].rank = std::max(items[reader].rank, items[item].rank + 1);
            });
    };

    for (Level::Item& item : items)
        item.rank = level.isFramed && item.kind != Kind::Entry ? 1 : 0;
    std::vector<bool> isPinned(items.size());
    for (const auto& [item, rank] : pins) {
        items[item].rank = rank;
        isPinned[item] = true;
    }
    pushReadersDown();
    // Each item moves down to just above its first reader. A reader that feeds nothing counts only if there
    // is no other, and is pushed down below the item afterwards.
    for (const std::uint32_t item : std::views::reverse(order)) {
        std::uint32_t firstReader = noIndex;
        std::uint32_t firstDeadEnd = noIndex;
        forEachReader(item, [&](std::uint32_t reader) {
            std::uint32_t& first = outgoing[reader].empty() ? firstDeadEnd : firstReader;
            first = std::min(first, items[reader].rank);
        });
        const std::uint32_t below = firstReader != noIndex ? firstReader : firstDeadEnd;
        if (below != noIndex && items[item].kind != Kind::Entry && !isPinned[item])
            items[item].rank = below - 1;
    }
    pushReadersDown();
}

} // namespace

void assignRanks(Level& level) {
    const Adjacency<std::uint32_t> outgoing =
        arcsByOrigin(level, [](const Level::Arc& arc) { return !arc.leadsBack; });
    const std::vector<std::uint32_t> order = sortItems(level, outgoing);
    rankLow(level, outgoing, order, {});
    if (const auto pins = ranksSideBySide(level, order); !pins.empty())
        rankLow(level, outgoing, order, pins);

    std::vector<Level::Item>& items = level.items;
    std::uint32_t last = 0;
    for (const Level::Item& item : items)
        last = std::max(last, item.kind == Kind::Exit ? 0 : item.rank);
    level.rankCount = last + (level.isFramed ? 2 : 1);
    for (Level::Item& item : items) {
        if (item.kind == Kind::Exit)
            item.rank = level.rankCount - 1;
    }
}

void wrapIntoRows(Level& level) {
    DisjointSets sets(level.items.size());
    for (const Level::Arc& arc : level.arcs)
        sets.join(arc.from, arc.to);
    std::vector<std::uint32_t> partOf(level.items.size(), noIndex);
    std::vector<std::uint32_t> heights;
    for (std::uint32_t item = 0; item < level.items.size(); ++item) {
        std::uint32_t& part = partOf[sets.leader(item)];
        if (part == noIndex) {
            part = nextIndex(heights);
            heights.push_back(0);
        }
        heights[part] = std::max(heights[part], level.items[item].rank + 1);
    }
    // A box is about twice as wide as its rank is high, and a page somewhat wider than high.
    const auto perRow = static_cast<std::size_t>(
        std::ceil(std::sqrt(0.7 * static_cast<double>(heights.size()) * level.rankCount)));
    if (heights.size() <= perRow)
        return;
    std::vector<std::uint32_t> rowTops{0};
    for (std::size_t part = 0; part < heights.size(); ++part) {
        rowTops.resize(part / perRow + 2);
        rowTops.back() = std::max(rowTops.back(), rowTops[part / perRow] + heights[part] + 1);
    }
    for (std::uint32_t item = 0; item < level.items.size(); ++item)
        level.items[item].rank += rowTops[partOf[sets.leader(item)] / perRow];
    level.rankCount = rowTops.back() - 1;
}

void markSpine(Level& level) {
    if (level.items.empty())
        return;
    const Adjacency<std::uint32_t> outgoing =
        arcsByOrigin(level, [](const Level::Arc& arc) { return !arc.stubbed; });
    std::vector<std::uint32_t> outCounts(level.items.size());
    std::vector<std::uint32_t> inCounts(level.items.size());
    for (const Level::Arc& arc : level.arcs) {
        ++outCounts[arc.from];
        ++inCounts[arc.to];
    }
    std::vector<std::pair<std::uint32_t, std::uint32_t>> entries;
    for (std::uint32_t item = 0; item < level.items.size(); ++item)
        entries.emplace_back(level.items[item].rank, item);
    const Adjacency<std::uint32_t> byRank(level.rankCount, entries);

    std::vector<double> weightFrom(level.items.size());
    std::vector<bool> isRead(level.items.size());
    std::vector<std::uint32_t> next(level.items.size(), noIndex);
    for (std::uint32_t rank = level.rankCount; rank-- > 0;) {
        for (const std::uint32_t item : byRank[rank]) {
            double heaviest = -1;
            for (const std::uint32_t index : outgoing[item]) {
                const Level::Arc& arc = level.arcs[index];
                isRead[arc.to] = true;
                // An arc beside the main flow counts half, so that the way from a mask does not become the
                // spine.
                if (const double weight = weightFrom[arc.to] * (arc.isAside ? 0.5 : 1); weight > heaviest) {
                    heaviest = weight;
                    next[item] = arc.to;
                }
            }
            weightFrom[item] = level.items[item].weight + std::max(heaviest, 0.0);
        }
    }
    std::uint32_t item = 0;
    for (std::uint32_t other = 0; other < level.items.size(); ++other) {
        if (!isRead[other] && (isRead[item] || weightFrom[other] > weightFrom[item]))
            item = other;
    }
    std::vector<bool> onHeaviest(level.items.size());
    for (std::uint32_t step = item; step != noIndex; step = next[step])
        onHeaviest[step] = true;

    for (Level::Arc* farthest = nullptr;; item = std::exchange(farthest, nullptr)->to) {
        level.items[item].onSpine = true;
        for (const std::uint32_t index : outgoing[item]) {
            Level::Arc& arc = level.arcs[index];
            const bool isShortCut =
                onHeaviest[arc.to] && !arc.isAside && outCounts[item] < wideFan && inCounts[arc.to] < wideFan;
            if ((isShortCut || arc.to == next[item]) &&
                (farthest == nullptr || level.spanOf(arc) > level.spanOf(*farthest)))
                farthest = &arc;
        }
        if (farthest == nullptr)
            return;
        farthest->onSpine = true;
    }
}

} // namespace opscope
