#include "core/match/path_index.h"

#include "core/match/big_integer.h"

namespace opscope {

/// For each live state of a walk, in how many ways a path can be finished from it. With long bounds on
/// length, or counts of many thousand digits, these would not fit in memory. So the walk's order is cut into
/// blocks, and only what another block reads is kept.
class PathIndex::Counts {
public:
    /// The counts of one node and layer, from the length `first` on.
    struct Row {
        std::uint32_t first = 0;
        std::vector<BigInteger> counts;
    };

    /// The rows of one block that are not kept.
    struct Block {
        std::size_t index = noIndex;
        std::size_t firstCell = 0;
        std::vector<Row> rows;
    };

    Counts(const Walk& walk, std::size_t cellsPerBlock)
        : walk_(walk),
          blockOf_(walk.order_.size()),
          isKept_(walk.order_.size()),
          kept_(walk.order_.size() * walk.layers_) {
        // Each count is about as long as the way behind it, so deep cells weigh more.
        constexpr std::size_t nodesPerWeight = 4096;
        std::size_t weight = 0;
        for (std::uint32_t slot = 0; slot < walk.order_.size(); ++slot) {
            if (slot == 0 || weight >= cellsPerBlock) {
                blockStarts_.push_back(slot);
                weight = 0;
            }
            blockOf_[slot] = nextIndex(blockStarts_) - 1;
            for (std::uint32_t layer = 0; layer < walk.layers_; ++layer) {
                const auto [first, end] = LengthSets::bounds(walk.live_[walk.cell(walk.order_[slot], layer)]);
                weight += (end - first) * (1 + slot / nodesPerWeight);
            }
            forEachStep(walk.order_[slot], [&](NodeId to, Walk::Step step) {
                if (step == Walk::Step::Go && blockOf_[walk.slots_[to.index]] != blockOf_[slot])
                    isKept_[walk.slots_[to.index]] = true;
            });
        }
        if (blockStarts_.size() == 1)
            isKept_.assign(isKept_.size(), true);
        blockStarts_.push_back(nextIndex(walk.order_));
    }

    /// Returns false if stopped.
    bool countAll(const Control& control) {
        std::vector<BigInteger> bySlot(walk_.order_.size());
        Block block;
        for (std::size_t index = 0; index + 1 < blockStarts_.size(); ++index) {
            control.report("Counting paths",
                           static_cast<double>(index) / static_cast<double>(blockStarts_.size()));
            if (!fill(block, index, kept_.data(), control))
                return false;
            for (std::uint32_t slot = blockStarts_[index]; slot < blockStarts_[index + 1]; ++slot) {
                const NodeId node = walk_.order_[slot];
                if (walk_.roles(node).start)
                    bySlot[slot] = isLone(node) ? BigInteger(1) : at({node}, block);
            }
        }
        for (const NodeId node : walk_.opset()) {
            if (walk_.roles(node).start)
                starts.emplace_back(node, std::move(bySlot[walk_.slots_[node.index]]));
        }
        return true;
    }

    /// Makes at() work for the states one step from `node`. Returns false if stopped.
    bool load(NodeId node, Block& block, const Control& control) const {
        const std::size_t index = blockOf_[walk_.slots_[node.index]];
        return block.index == index || blockStarts_.size() == 2 || fill(block, index, nullptr, control);
    }

    const BigInteger& at(const Walk::State& state, const Block& block) const {
        const std::size_t cell = walk_.cell(state.node, state.layer);
        const Row& row =
            isKept_[walk_.slots_[state.node.index]] ? kept_[cell] : block.rows[cell - block.firstCell];
        return row.counts[state.length - row.first];
    }

    /// Whether a start is a path by itself.
    bool isLone(NodeId start) const {
        bool moves = false;
        forEachStep(start, [&](NodeId, Walk::Step step) { moves = moves || step != Walk::Step::None; });
        return !moves;
    }

    /// In file order, with the number of paths from each.
    std::vector<std::pair<NodeId, BigInteger>> starts;

private:
    template <typename Visit>
    void forEachStep(NodeId from, const Visit& visit) const {
        std::size_t entry = walk_.neighbours().offset(from.index);
        for (const NodeId to : walk_.neighbours()[from.index])
            visit(to, walk_.steps_[entry++]);
    }

    /// Works out a block's rows. Those to keep go to `kept`, or without it are there already.
    bool fill(Block& block, std::size_t index, Row* kept, const Control& control) const {
        block = {index, std::size_t{blockStarts_[index]} * walk_.layers_, {}};
        block.rows.resize(std::size_t{blockStarts_[index + 1] - blockStarts_[index]} * walk_.layers_);
        for (std::uint32_t slot = blockStarts_[index]; slot < blockStarts_[index + 1]; ++slot) {
            if (control.stopped())
                return false;
            for (std::uint32_t layer = 0; layer < walk_.layers_; ++layer) {
                const std::size_t cell = walk_.cell(walk_.order_[slot], layer);
                if (!isKept_[slot])
                    block.rows[cell - block.firstCell] = rowOf(walk_.order_[slot], layer, block);
                else if (kept != nullptr)
                    kept[cell] = rowOf(walk_.order_[slot], layer, block);
            }
        }
        return true;
    }

    Row rowOf(NodeId node, std::uint32_t layer, const Block& block) const {
        const LengthSets::ConstSet lengths = walk_.live_[walk_.cell(node, layer)];
        const auto [first, end] = LengthSets::bounds(lengths);
        Row row{first, std::vector<BigInteger>(end - first)};
        for (std::uint32_t length = first; length < end; ++length) {
            if (!LengthSets::contains(lengths, length))
                continue;
            const Walk::State state{node, layer, length};
            BigInteger& count = row.counts[length - row.first];
            forEachStep(node, [&](NodeId to, Walk::Step step) {
                if (step == Walk::Step::Stop && walk_.mayStop(state))
                    ++count;
                else if (const auto next = step == Walk::Step::Go ? walk_.advance(state, to) : std::nullopt)
                    count += at(*next, block);
            });
        }
        return row;
    }

    const Walk& walk_;
    /// Slots; the last ends the last block.
    std::vector<std::uint32_t> blockStarts_;
    std::vector<std::uint32_t> blockOf_;
    std::vector<bool> isKept_;
    std::vector<Row> kept_;
};

/// Stands on one path. Only seeking needs counts: the next path is found from the live states alone.
class PathIndex::Cursor {
public:
    Cursor(const Walk& walk, const Counts& counts) : walk_(walk), counts_(counts) {}

    const Path& path() const { return path_; }

    /// `number` must be below the count. Returns false if stopped.
    bool seek(BigInteger number, const Control& control) {
        for (; number >= counts_.starts[start_].second; ++start_)
            number -= counts_.starts[start_].second;
        begin();
        Counts::Block block;
        while (number > 0) {
            if (!counts_.load(trail_.back().state.node, block, control))
                return false;
            takeNextStep();
            const BigInteger behindStep = ended() ? BigInteger(1) : counts_.at(trail_.back().state, block);
            if (number >= behindStep) {
                number -= behindStep;
                stepBack();
            }
        }
        finish();
        return true;
    }

    /// Returns false after the last path.
    bool next() {
        while (path_.size() > 1) {
            stepBack();
            if (takeNextStep()) {
                finish();
                return true;
            }
        }
        if (++start_ == counts_.starts.size())
            return false;
        begin();
        finish();
        return true;
    }

private:
    struct Fork {
        Walk::State state;
        std::uint32_t nextNeighbour = 0;
    };

    bool ended() const { return path_.size() > trail_.size(); }

    void begin() {
        path_ = {counts_.starts[start_].first};
        trail_ = {{{path_.front()}}};
    }

    /// Takes the first untried step that lies on a path.
    bool takeNextStep() {
        const Walk::State state = trail_.back().state;
        const std::span<const NodeId> neighbours = walk_.neighbours()[state.node.index];
        while (trail_.back().nextNeighbour < neighbours.size()) {
            const std::uint32_t place = trail_.back().nextNeighbour++;
            const Walk::Step step = walk_.steps_[walk_.neighbours().offset(state.node.index) + place];
            if (const auto next =
                    step == Walk::Step::Go ? walk_.advance(state, neighbours[place]) : std::nullopt)
                trail_.push_back({*next});
            else if (step != Walk::Step::Stop || !walk_.mayStop(state))
                continue;
            path_.push_back(neighbours[place]);
            return true;
        }
        return false;
    }

    void stepBack() {
        if (!ended())
            trail_.pop_back();
        path_.pop_back();
    }

    void finish() {
        while (!ended() && takeNextStep()) {
        }
    }

    const Walk& walk_;
    const Counts& counts_;
    std::size_t start_ = 0;
    /// The nodes of `path_` that the walk leaves.
    std::vector<Fork> trail_;
    Path path_;
};

Result<PathIndex> PathIndex::build(const Walk& walk, const Control& control, std::size_t cellsPerBlock) {
    auto counts = std::make_shared<Counts>(walk, cellsPerBlock);
    if (!counts->countAll(control))
        return cancelled();
    BigInteger total;
    for (const auto& start : counts->starts)
        total += start.second;
    PathIndex index;
    index.walk_ = &walk;
    index.count_ = BigCount(BigCount::Integer{std::move(total)});
    index.counts_ = std::move(counts);
    return index;
}

Result<void> PathIndex::forEach(const BigCount& first, const std::function<bool(const Path&)>& visit,
                                const Control& control) const {
    if (first >= count_)
        return {};
    Cursor cursor(*walk_, *counts_);
    if (!cursor.seek(first.integer().value, control))
        return cancelled();
    while (visit(cursor.path()) && cursor.next()) {
        if (control.stopped())
            return cancelled();
    }
    return {};
}

Result<std::vector<Path>> PathIndex::paths(const BigCount& first, std::size_t most,
                                           const Control& control) const {
    std::vector<Path> found;
    if (most == 0)
        return found;
    const auto collect = [&](const Path& path) {
        found.push_back(path);
        return found.size() < most;
    };
    return forEach(first, collect, control).map([&] { return std::move(found); });
}

} // namespace opscope
