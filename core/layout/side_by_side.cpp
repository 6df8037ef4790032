#include "core/layout/side_by_side.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

constexpr std::size_t fewestBranches = 3;
/// Each branch of a row has a wire down to its reader, so a row costs the square of its length.
constexpr std::size_t longestRow = 64;
/// In ranks. Much longer wires would become stubs.
constexpr std::size_t longestRowSpan = 200;
/// How many times a branch has to outweigh the way from its reader to the next one's. A lighter one is the
/// side input of a step, as in a recurrent network, and belongs beside that step.
constexpr double leastBulkPerStep = 2;

/// Items are akin if they read akin items, and so back to the same sources.
class Kinship {
public:
    Kinship(const Level& level, std::span<const std::uint32_t> order)
        : level_(level),
          kinOf_(level.items.size()),
          bulks_(level.items.size()),
          heights_(level.items.size(), 1) {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;
        for (const Level::Arc& arc : level.arcs) {
            if (!arc.leadsBack)
                ends.emplace_back(arc.from, arc.to);
        }
        readers_ = {level.items.size(), ends};
        for (auto& [from, to] : ends)
            std::swap(from, to);
        producers_ = {level.items.size(), ends};
        findKin(order);
        weighBranches(order);
    }

    /// By kin: the items at which a branch meets something that is one of a kind.
    Adjacency<std::uint32_t> branchEnds() const {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;
        for (std::uint32_t item = 0; item < kinOf_.size(); ++item) {
            if (hasKin(item) && !producers_[item].empty() &&
                !std::ranges::all_of(readers_[item], [&](std::uint32_t reader) { return hasKin(reader); }))
                ends.emplace_back(kinOf_[item], item);
        }
        std::ranges::stable_sort(ends, {}, [&](const auto& end) { return level_.items[end.second].rank; });
        return {kinSizes_.size(), ends};
    }

    bool belongsBeside(std::uint32_t item, std::uint32_t earlier) const {
        double readerWeight = 1;
        for (const std::uint32_t reader : readers_[earlier])
            readerWeight = std::max(readerWeight, level_.items[reader].weight);
        const std::uint32_t step = level_.items[item].rank - level_.items[earlier].rank;
        return std::min(bulks_[item], bulks_[earlier]) >= leastBulkPerStep * step * readerWeight;
    }

    std::span<const std::uint32_t> readersOf(std::uint32_t item) const { return readers_[item]; }
    /// How many ranks the branch takes that ends with the item.
    std::uint32_t heightOf(std::uint32_t item) const { return heights_[item]; }

private:
    bool hasKin(std::uint32_t item) const { return kinSizes_[kinOf_[item]] >= fewestBranches; }

    void findKin(std::span<const std::uint32_t> order) {
        std::map<std::vector<std::uint32_t>, std::uint32_t> kinByInputs;
        std::vector<std::uint32_t> inputs;
        for (const std::uint32_t item : order) {
            inputs.clear();
            for (const std::uint32_t producer : producers_[item])
                inputs.push_back(kinOf_[producer]);
            std::ranges::sort(inputs);
            inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
            // What only one item reads, such as a stub or its weights, does not set that item apart.
            const bool isSharedSource = inputs.empty() && readers_[item].size() > 1;
            kinOf_[item] = isSharedSource
                               ? nextIndex(kinSizes_)
                               : kinByInputs.try_emplace(inputs, nextIndex(kinSizes_)).first->second;
            kinSizes_.resize(std::max<std::size_t>(kinSizes_.size(), kinOf_[item] + 1));
            ++kinSizes_[kinOf_[item]];
        }
    }

    /// An item's bulk is its weight and its share of the branch above it.
    void weighBranches(std::span<const std::uint32_t> order) {
        for (const std::uint32_t item : order) {
            bulks_[item] = level_.items[item].weight;
            for (const std::uint32_t producer : producers_[item]) {
                if (hasKin(producer) && !producers_[producer].empty()) {
                    bulks_[item] += bulks_[producer] / static_cast<double>(readers_[producer].size());
                    heights_[item] = std::max(heights_[item], heights_[producer] + 1);
                }
            }
        }
    }

    const Level& level_;
    Adjacency<std::uint32_t> readers_;
    Adjacency<std::uint32_t> producers_;
    std::vector<std::uint32_t> kinOf_;
    std::vector<std::size_t> kinSizes_;
    std::vector<double> bulks_;
    std::vector<std::uint32_t> heights_;
};

/// Sets branches in rows. A row that follows another gets ranks of its own, below the readers of that one.
class RowSetter {
public:
    RowSetter(const Level& level, const Kinship& kinship) : level_(level), kinship_(kinship) {}

    void add(std::span<const std::uint32_t> ends) {
        const std::size_t span = rankOf(ends.back()) - rankOf(ends.front());
        const std::size_t rowCount = std::max((ends.size() - 1) / longestRow, span / longestRowSpan) + 1;
        const std::size_t perRow = (ends.size() + rowCount - 1) / rowCount;
        for (std::size_t place = 0; place < ends.size(); ++place) {
            const std::uint32_t end = ends[place];
            pins_.push_back({end, rankOf(ends[place - place % perRow]), 0});
            if (place == 0 || place % perRow != 0 || rankOf(ends[place - 1]) == rankOf(end))
                continue;
            std::uint32_t& inserted = insertedRanks_[rankOf(end)];
            inserted = std::max(inserted, kinship_.heightOf(end));
            for (const std::uint32_t reader : kinship_.readersOf(ends[place - 1])) {
                if (rankOf(reader) == rankOf(ends[place - 1]) + 1)
                    pins_.push_back({reader, rankOf(ends[place - 1]), 1});
            }
        }
    }

    std::vector<std::pair<std::uint32_t, std::uint32_t>> ranks() const {
        std::map<std::uint32_t, std::uint32_t> shifts{{0, 0}};
        std::uint32_t shift = 0;
        for (const auto& [rank, count] : insertedRanks_)
            shifts[rank] = shift += count;
        std::vector<std::pair<std::uint32_t, std::uint32_t>> result;
        for (const auto& [item, rank, below] : pins_)
            result.emplace_back(item, rank + std::prev(shifts.upper_bound(rank))->second + below);
        return result;
    }

private:
    /// The item is to stand so far `below` what is now `rank`.
    struct Pin {
        std::uint32_t item = 0;
        std::uint32_t rank = 0;
        std::uint32_t below = 0;
    };

    std::uint32_t rankOf(std::uint32_t item) const { return level_.items[item].rank; }

    const Level& level_;
    const Kinship& kinship_;
    std::vector<Pin> pins_;
    /// By the rank that they go before.
    std::map<std::uint32_t, std::uint32_t> insertedRanks_;
};

} // namespace

std::vector<std::pair<std::uint32_t, std::uint32_t>> ranksSideBySide(const Level& level,
                                                                     std::span<const std::uint32_t> order) {
    const Kinship kinship(level, order);
    RowSetter rows(level, kinship);
    const Adjacency<std::uint32_t> endsByKin = kinship.branchEnds();
    for (std::size_t kin = 0; kin < endsByKin.size(); ++kin) {
        const std::span<const std::uint32_t> ends = endsByKin[kin];
        for (std::size_t first = 0, end = 1; end <= ends.size(); ++end) {
            if (end < ends.size() && kinship.belongsBeside(ends[end], ends[end - 1]))
                continue;
            if (end - first >= fewestBranches &&
                level.items[ends[first]].rank < level.items[ends[end - 1]].rank)
                rows.add(ends.subspan(first, end - first));
            first = end;
        }
    }
    return rows.ranks();
}

} // namespace opscope
