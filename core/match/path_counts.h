#pragma once

#include "core/match/big_integer.h"
#include "core/match/walk.h"

#include <unordered_map>

namespace opscope {

/// For each live state of a walk, in how many ways a path can be finished from it. With long bounds on
/// length, or counts of many thousand digits, these would not fit in memory. So the nodes are taken in
/// blocks, from the ends of the paths backward, and a count is held only until the last block that reads it.
class PathCounts {
    /// The counts of one node and layer, from the length `first` on. A node with one way on shares them.
    struct Row {
        std::int64_t first = 0;
        std::shared_ptr<const std::vector<BigInteger>> counts;

        const BigInteger& at(std::uint32_t length) const {
            return (*counts)[static_cast<std::size_t>(length - first)];
        }
    };

    /// The rows, by cell, that are held when a number of blocks is done.
    struct Stage {
        std::size_t blocksDone = 0;
        std::unordered_map<std::size_t, Row> rows;
    };

public:
    /// Null if it is stopped.
    static std::shared_ptr<const PathCounts> of(const Walk& walk, std::size_t cellsPerBlock,
                                                const Control& control);

    std::size_t blockCount() const { return blocks_.size(); }
    /// In file order, with the number of paths from each.
    const std::vector<std::pair<NodeId, BigInteger>>& starts() const { return starts_; }

    /// Works the counts out again along one path. It goes against the order of counting, so it keeps the
    /// stages half, a quarter, an eighth of the way and so on to where it is.
    class Follower {
    public:
        explicit Follower(const PathCounts& counts) : counts_(counts), stages_(1) {}

        /// Makes at() work for the states one step from `node`. Returns false if stopped.
        bool moveTo(NodeId node, const Control& control);
        const BigInteger& at(const Walk::State& state) const;

    private:
        const PathCounts& counts_;
        std::vector<Stage> stages_;
        /// With all rows of its last block.
        Stage current_;
    };

private:
    /// What the blocks after a cell's own need of its row.
    struct Need {
        std::uint32_t firstLength = noIndex;
        std::uint32_t endLength = 0;
        std::uint32_t lastBlock = 0;
    };

    PathCounts(const Walk& walk, std::size_t cellsPerBlock);

    template <typename Visit>
    void forEachStep(NodeId from, const Visit& visit) const;
    void formBlocks(std::size_t cellsPerBlock);
    void findNeeds();
    std::uint32_t blockOf(NodeId node) const { return blockOfSlot_[walk_.slots_[node.index]]; }
    /// Adds the rows of the next block. Returns false if stopped.
    bool fill(Stage& stage, const Control& control) const;
    /// Drops what the blocks to come do not read.
    void thinOut(Stage& stage) const;
    Row rowOf(NodeId node, std::uint32_t layer, const Stage& stage) const;

    const Walk& walk_;
    /// Each node comes after all that it goes on to.
    std::vector<std::vector<NodeId>> blocks_;
    std::vector<std::uint32_t> blockOfSlot_;
    std::unordered_map<std::size_t, Need> needs_;
    /// By block: the cells of earlier blocks that it is the last to read.
    std::vector<std::vector<std::size_t>> lastReads_;
    /// Where there is one block, all its rows are kept.
    Stage whole_;
    std::vector<std::pair<NodeId, BigInteger>> starts_;
};

} // namespace opscope
