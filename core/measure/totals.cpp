#include "core/measure/totals.h"

#include "core/graph/encoding.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// Totals in the making, for many sets at once.
class Tallies {
public:
    Tallies(const Costs& costs, std::size_t count) : costs_(costs), totals_(count), lives_(count) {}

    std::uint32_t addSet() {
        lives_.emplace_back();
        totals_.emplace_back();
        return nextIndex(totals_) - 1;
    }

    void addRun(std::uint32_t set, const Costs::Run& run) {
        Totals& totals = totals_[set];
        ++totals.nodeCount;
        totals[Measure::MultiplyAdds].add(run.gap == Gap::None ? run.multiplyAdds : Size());
        if (run.live != noIndex && !(*costs_.model)[run.node].op->isConstant)
            lives_[set].push_back(run.live);
        if (auto& [count, first] = totals.gaps[static_cast<std::size_t>(run.gap)];
            run.gap != Gap::None && count++ == 0)
            first = run.node;
    }

    void addWeight(std::uint32_t set, ValueId weight) {
        const std::optional<std::uint64_t> bytes = storedBytes(*(*costs_.model)[weight].tensor);
        totals_[set][Measure::Parameters].add(costs_.parameters[weight.index]);
        totals_[set][Measure::Bytes].add(
            bytes && std::in_range<std::int64_t>(*bytes) ? Size(static_cast<std::int64_t>(*bytes)) : Size());
    }

    std::vector<Totals> finish() {
        // Identical layers have the same peak, which is slow to find.
        std::map<std::vector<std::uint32_t>, Amount> peaks;
        for (std::size_t set = 0; set < totals_.size(); ++set) {
            std::vector<std::uint32_t>& lives = lives_[set];
            std::ranges::sort(lives);
            lives.erase(std::unique(lives.begin(), lives.end()), lives.end());
            const auto [peak, isNew] = peaks.try_emplace(lives);
            if (isNew) {
                std::vector<Amount> amounts;
                for (const std::uint32_t live : lives)
                    amounts.push_back(costs_.liveBytes[live]);
                peak->second = largestOf(amounts);
            }
            totals_[set][Measure::PeakBytes] = peak->second;
        }
        return std::move(totals_);
    }

private:
    const Costs& costs_;
    std::vector<Totals> totals_;
    std::vector<std::vector<std::uint32_t>> lives_;
};

/// By run: the outermost node around it, or itself, that `isChosen`.
std::vector<NodeId> chosenAround(const Costs& costs, const std::vector<bool>& isChosen) {
    std::vector<NodeId> around;
    around.reserve(costs.runs.size());
    for (const Costs::Run& run : costs.runs) {
        const NodeId outer = run.parent == noIndex ? NodeId() : around[run.parent];
        around.push_back(outer || !isChosen[run.node.index] ? outer : run.node);
    }
    return around;
}

Breakdown breakDown(const Costs& costs, const std::vector<bool>& isChosen, RowsBy by, bool countsUnread) {
    const Model& model = *costs.model;
    const std::vector<NodeId> around = chosenAround(costs, isChosen);
    Breakdown breakdown;
    // The whole is set 0, and the rows follow.
    Tallies tallies(costs, 1);
    std::map<std::pair<std::string_view, NodeId>, std::uint32_t> setsByKey;
    std::vector<std::uint32_t> rowOfRun(around.size(), noIndex);
    for (std::size_t place = 0; place < around.size() && by != RowsBy::Nothing; ++place) {
        if (!around[place])
            continue;
        const Node& node = model[by == RowsBy::Type ? costs.runs[place].node : around[place]];
        const std::string& name =
            by == RowsBy::Type ? node.type() : (by == RowsBy::Scope ? node.scope : node.name);
        const auto [entry, isNew] = setsByKey.try_emplace({name, by == RowsBy::Node ? node.id : NodeId()});
        if (isNew) {
            entry->second = tallies.addSet();
            breakdown.rows.push_back({name, node.id, {}});
        }
        tallies.addRun(rowOfRun[place] = entry->second, costs.runs[place]);
    }

    std::vector<bool> isCounted(model.values.size());
    const auto countOnce = [&](ValueId weight, std::uint32_t row) {
        if (isCounted[weight.index])
            return;
        isCounted[weight.index] = true;
        tallies.addWeight(0, weight);
        if (row != noIndex)
            tallies.addWeight(row, weight);
    };
    for (const bool handsOn : {false, true}) {
        for (std::size_t place = 0; place < around.size(); ++place) {
            if (!around[place] || costs.runs[place].handsOn != handsOn)
                continue;
            tallies.addRun(0, costs.runs[place]);
            for (const ValueId weight : costs.weights[place])
                countOnce(weight, rowOfRun[place]);
        }
    }
    for (std::uint32_t unread = noIndex;
         const Value& value : countsUnread ? std::span(model.values) : std::span<const Value>()) {
        if (!value.tensor || value.outer || isCounted[value.id.index])
            continue;
        if (unread == noIndex && by != RowsBy::Nothing) {
            unread = tallies.addSet();
            breakdown.rows.emplace_back();
        }
        countOnce(value.id, unread);
    }
    std::vector<Totals> totals = tallies.finish();
    breakdown.all = totals.front();
    for (std::size_t row = 0; row < breakdown.rows.size(); ++row)
        breakdown.rows[row].totals = std::move(totals[row + 1]);
    return breakdown;
}

} // namespace

Breakdown breakdownOf(const Costs& costs, RowsBy by) {
    return breakDown(costs, std::vector(costs.model->nodes.size(), true), by, true);
}

Breakdown breakdownOf(const Costs& costs, std::span<const NodeId> nodes, RowsBy by) {
    std::vector<bool> isChosen(costs.model->nodes.size());
    for (const NodeId node : nodes)
        isChosen[node.index] = true;
    return breakDown(costs, isChosen, by, false);
}

std::vector<Totals> totalsOfSets(const Costs& costs, std::span<const std::uint32_t> setOf, std::size_t count,
                                 std::span<const std::uint32_t> outerOf) {
    Tallies tallies(costs, count);
    std::vector<std::pair<std::uint32_t, ValueId>> reads;
    for (std::uint32_t place = 0; place < costs.runs.size(); ++place) {
        // A Constant's weight is counted for the nodes that read it, and not for the Constant as well.
        const bool isConstant = (*costs.model)[costs.runs[place].node].op->isConstant;
        std::vector<std::uint32_t> sets;
        // A node in a body or function counts for the sets of its owners and calls too.
        for (std::uint32_t run = place; run != noIndex; run = costs.runs[run].parent) {
            for (std::uint32_t set = setOf[costs.runs[run].node.index]; set != noIndex;
                 set = outerOf.empty() ? noIndex : outerOf[set]) {
                if (run == place || std::ranges::count(sets, set) == 0)
                    sets.push_back(set);
            }
        }
        for (const std::uint32_t set : sets) {
            tallies.addRun(set, costs.runs[place]);
            for (const ValueId weight : isConstant ? std::span<const ValueId>() : costs.weights[place])
                reads.emplace_back(set, weight);
        }
    }
    std::ranges::sort(reads);
    reads.erase(std::unique(reads.begin(), reads.end()), reads.end());
    for (const auto& [set, weight] : reads)
        tallies.addWeight(set, weight);
    return tallies.finish();
}

std::optional<std::uint64_t> storedBytes(const Tensor& tensor) {
    if (const auto* sparse = std::get_if<Tensor::Sparse>(&tensor.storage)) {
        const std::optional<std::uint64_t> values = storedBytes(*sparse->values);
        return values ? std::optional(*values + storedBytes(*sparse->indices).value_or(0)) : std::nullopt;
    }
    if (const auto* strings = std::get_if<Tensor::Strings>(&tensor.storage)) {
        std::uint64_t bytes = 0;
        for (const std::string& text : *strings)
            bytes += text.size();
        return bytes;
    }
    if (elementBits(tensor.element) == 0)
        return std::nullopt;
    return byteCount(tensor.element, tensor.elementCount());
}

} // namespace opscope
