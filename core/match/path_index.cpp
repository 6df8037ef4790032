#include "core/match/path_index.h"

#include "core/match/path_counts.h"

namespace opscope {

/// Stands on one path. Only seeking needs counts: the next path is found from the live states alone.
class PathIndex::Cursor {
public:
    Cursor(const Walk& walk, const PathCounts& counts) : walk_(walk), counts_(counts) {}

    const Path& path() const { return path_; }

    /// `number` must be below the count. Returns false if stopped.
    bool seek(BigInteger number, const Control& control) {
        for (; number >= counts_.starts()[start_].second; ++start_)
            number -= counts_.starts()[start_].second;
        begin();
        // Stepping past paths is quicker than working counts out again, unless there are many for each block.
        const std::size_t fewPaths = 8 * (counts_.blockCount() - 1);
        PathCounts::Follower counts(counts_);
        while (number > fewPaths) {
            if (!counts.moveTo(trail_.back().state.node, control))
                return false;
            takeNextStep();
            const BigInteger behindStep = ended() ? BigInteger(1) : counts.at(trail_.back().state);
            if (number >= behindStep) {
                number -= behindStep;
                stepBack();
            }
        }
        for (finish(); number > 0; --number)
            next();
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
        if (++start_ == counts_.starts().size())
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
        path_ = {counts_.starts()[start_].first};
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
    const PathCounts& counts_;
    std::size_t start_ = 0;
    /// The nodes of `path_` that the walk leaves.
    std::vector<Fork> trail_;
    Path path_;
};

Result<PathIndex> PathIndex::build(const Walk& walk, const Control& control, std::size_t cellsPerBlock) {
    std::shared_ptr<const PathCounts> counts = PathCounts::of(walk, cellsPerBlock, control);
    if (!counts)
        return cancelled();
    BigInteger total;
    for (const auto& start : counts->starts())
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
