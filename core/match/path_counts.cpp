#include "core/match/path_counts.h"

namespace opscope {

template <typename Visit>
void PathCounts::forEachStep(NodeId from, const Visit& visit) const {
    std::size_t entry = walk_.neighbours().offset(from.index);
    for (const NodeId to : walk_.neighbours()[from.index]) {
        if (const Walk::Step step = walk_.steps_[entry++]; step != Walk::Step::None)
            visit(to, step);
    }
}

PathCounts::PathCounts(const Walk& walk, std::size_t cellsPerBlock)
    : walk_(walk), blockOfSlot_(walk.order_.size()) {
    formBlocks(cellsPerBlock);
    findNeeds();
}

void PathCounts::formBlocks(std::size_t cellsPerBlock) {
    // In order of their distance from the end, nodes come soon after those that they read.
    std::vector<std::uint32_t> heights(walk_.order_.size());
    for (std::size_t slot = 0; slot < heights.size(); ++slot) {
        forEachStep(walk_.order_[slot], [&](NodeId to, Walk::Step step) {
            if (step == Walk::Step::Go)
                heights[slot] = std::max(heights[slot], heights[walk_.slots_[to.index]] + 1);
        });
    }
    const auto heightOf = [&](NodeId node) { return heights[walk_.slots_[node.index]]; };
    std::vector<NodeId> order = walk_.order_;
    std::ranges::stable_sort(order, {}, heightOf);

    // A count's digits grow with the distance to the end, so distant cells fill a block sooner.
    constexpr std::size_t heightPerWeight = 2048;
    std::size_t weight = 0;
    for (const NodeId node : order) {
        if (blocks_.empty() || weight >= cellsPerBlock) {
            blocks_.emplace_back();
            weight = 0;
        }
        blocks_.back().push_back(node);
        blockOfSlot_[walk_.slots_[node.index]] = nextIndex(blocks_) - 1;
        for (std::uint32_t layer = 0; layer < walk_.layers_; ++layer) {
            const auto [first, end] = walk_.live_.bounds(walk_.live_[walk_.cell(node, layer)]);
            weight += (end - first) * (1 + heightOf(node) / heightPerWeight);
        }
    }
}

void PathCounts::findNeeds() {
    for (const NodeId from : walk_.order_) {
        for (std::uint32_t layer = 0; layer < walk_.layers_; ++layer) {
            forEachStep(from, [&](NodeId to, Walk::Step step) {
                if (step != Walk::Step::Go || blockOf(to) == blockOf(from))
                    return;
                const auto [first, end] = walk_.live_.bounds(walk_.live_[walk_.cell(from, layer)]);
                if (first == end)
                    return;
                // One step makes a path one longer, or leaves it at the length that stands for all longer
                // ones.
                Need& need = needs_[walk_.cell(to, walk_.layerAt(to, layer))];
                need = {std::min(need.firstLength, first), std::max(need.endLength, end + 1),
                        std::max(need.lastBlock, blockOf(from))};
            });
        }
    }
    lastReads_.resize(blocks_.size());
    for (const auto& [cell, need] : needs_)
        lastReads_[need.lastBlock].push_back(cell);
}

std::shared_ptr<const PathCounts> PathCounts::of(const Walk& walk, std::size_t cellsPerBlock,
                                                 const Control& control) {
    const auto counts = std::make_shared<PathCounts>(PathCounts(walk, cellsPerBlock));
    const std::size_t blockCount = counts->blocks_.size();
    Stage stage;
    for (const std::vector<NodeId>& block : counts->blocks_) {
        control.report("Counting paths",
                       static_cast<double>(stage.blocksDone) / static_cast<double>(blockCount));
        if (!counts->fill(stage, control))
            return nullptr;
        for (const NodeId node : block) {
            if (!walk.roles(node).start)
                continue;
            // A start that cannot move is a path by itself.
            const auto row = stage.rows.find(walk.cell(node, 0));
            counts->starts_.emplace_back(node, row == stage.rows.end() ? BigInteger(1) : row->second.at(1));
        }
        if (blockCount > 1)
            counts->thinOut(stage);
    }
    if (blockCount == 1)
        counts->whole_ = std::move(stage);
    std::ranges::sort(counts->starts_, {}, [](const auto& start) { return start.first; });
    return counts;
}

bool PathCounts::fill(Stage& stage, const Control& control) const {
    for (const NodeId node : blocks_[stage.blocksDone++]) {
        if (control.stopped())
            return false;
        for (std::uint32_t layer = 0; layer < walk_.layers_; ++layer) {
            if (Row row = rowOf(node, layer, stage); row.counts)
                stage.rows.emplace(walk_.cell(node, layer), std::move(row));
        }
    }
    return true;
}

void PathCounts::thinOut(Stage& stage) const {
    for (const std::size_t cell : lastReads_[stage.blocksDone - 1])
        stage.rows.erase(cell);
    for (const NodeId node : blocks_[stage.blocksDone - 1]) {
        for (std::uint32_t layer = 0; layer < walk_.layers_; ++layer) {
            const auto need = needs_.find(walk_.cell(node, layer));
            const auto held = stage.rows.find(walk_.cell(node, layer));
            if (held == stage.rows.end())
                continue;
            if (need == needs_.end()) {
                stage.rows.erase(held);
                continue;
            }
            Row& row = held->second;
            const std::int64_t size = std::ssize(*row.counts);
            const std::int64_t from = std::clamp<std::int64_t>(need->second.firstLength - row.first, 0, size);
            const std::int64_t to = std::clamp<std::int64_t>(need->second.endLength - row.first, from, size);
            if (2 * (to - from) < size)
                row = {row.first + from, std::make_shared<const std::vector<BigInteger>>(
                                             row.counts->begin() + from, row.counts->begin() + to)};
        }
    }
}

PathCounts::Row PathCounts::rowOf(NodeId node, std::uint32_t layer, const Stage& stage) const {
    const LengthSets::ConstSet lengths = walk_.live_[walk_.cell(node, layer)];
    const auto [first, end] = walk_.live_.bounds(lengths);
    if (first == end)
        return {};
    std::vector<std::pair<NodeId, const Row*>> ahead;
    std::size_t stops = 0;
    forEachStep(node, [&](NodeId to, Walk::Step step) {
        if (step == Walk::Step::Stop)
            ++stops;
        else if (const auto row = stage.rows.find(walk_.cell(to, walk_.layerAt(to, layer)));
                 row != stage.rows.end())
            ahead.emplace_back(to, &row->second);
    });
    const std::int64_t shift = std::int64_t{walk_.live_.next(first)} - first;
    if (stops == 0 && ahead.size() == 1 && walk_.live_.next(end - 1) == end - 1 + shift)
        return {ahead.front().second->first - shift, ahead.front().second->counts};

    std::vector<BigInteger> counts(end - first);
    for (std::uint32_t length = first; length < end; ++length) {
        if (!walk_.live_.contains(lengths, length))
            continue;
        const Walk::State state{node, layer, length};
        BigInteger& count = counts[length - first];
        for (const auto& [to, row] : ahead) {
            if (const std::optional<Walk::State> next = walk_.advance(state, to))
                count += row->at(next->length);
        }
        if (stops > 0 && walk_.mayStop(state))
            count += stops;
    }
    return {first, std::make_shared<const std::vector<BigInteger>>(std::move(counts))};
}

bool PathCounts::Follower::moveTo(NodeId node, const Control& control) {
    const std::size_t block = counts_.blockOf(node);
    if (counts_.blocks_.size() == 1 || current_.blocksDone == block + 1)
        return true;
    current_ = {};
    while (stages_.back().blocksDone > block)
        stages_.pop_back();
    while (stages_.back().blocksDone < block) {
        Stage next = stages_.back();
        for (const std::size_t halfway = (next.blocksDone + block + 1) / 2; next.blocksDone < halfway;
             counts_.thinOut(next)) {
            if (!counts_.fill(next, control))
                return false;
        }
        stages_.push_back(std::move(next));
    }
    current_ = stages_.back();
    return counts_.fill(current_, control);
}

const BigInteger& PathCounts::Follower::at(const Walk::State& state) const {
    const Stage& stage = counts_.blocks_.size() == 1 ? counts_.whole_ : current_;
    return stage.rows.at(counts_.walk_.cell(state.node, state.layer)).at(state.length);
}

} // namespace opscope
