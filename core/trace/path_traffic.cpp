#include "core/trace/path_traffic.h"

#include <map>

namespace opscope {

/// The paths through a state are the ways to it from a start, times the ways from it to an end.
class PathTraffic {
public:
    explicit PathTraffic(const Walk& walk) : walk_(walk), ways_(walk.order_.size()) {}

    std::vector<long double> count() {
        if (!countWaysIn())
            return {};
        std::vector<long double> paths(walk_.model().nodes.size());
        for (std::size_t slot = 0; slot < ways_.size(); ++slot) {
            const NodeId node = walk_.order_[slot];
            for (auto& entry : ways_[slot]) {
                Ways& ways = entry.second;
                const auto stop = [&](NodeId end) {
                    ways.out += 1;
                    paths[end.index] += ways.in;
                };
                forEachStep(node, entry.first, [&](const Ways& next) { ways.out += next.out; }, stop);
                // Only a start that cannot move has no way out, and it is a path by itself.
                paths[node.index] += ways.in * std::max(ways.out, 1.0L);
            }
        }
        return paths;
    }

private:
    struct Ways {
        long double in = 0;
        long double out = 0;
    };
    /// A state's layer and length.
    using Key = std::pair<std::uint32_t, std::uint32_t>;

    template <typename Go, typename Stop>
    void forEachStep(NodeId node, Key key, const Go& go, const Stop& stop) {
        const Walk::State state{node, key.first, key.second};
        std::size_t entry = walk_.neighbours().offset(node.index);
        for (const NodeId to : walk_.neighbours()[node.index]) {
            const Walk::Step step = walk_.steps_[entry++];
            if (step == Walk::Step::Stop && walk_.mayStop(state))
                stop(to);
            if (const auto next = step == Walk::Step::Go ? walk_.advance(state, to) : std::nullopt)
                go(ways_[walk_.slots_[to.index]][{next->layer, next->length}]);
        }
    }

    bool countWaysIn() {
        constexpr std::size_t mostStates = 1'000'000;
        std::size_t states = 0;
        for (std::size_t slot = ways_.size(); slot-- > 0 && states <= mostStates;) {
            const NodeId node = walk_.order_[slot];
            if (walk_.roles(node).start)
                ways_[slot][{0, 1}].in += 1;
            for (const auto& entry : ways_[slot])
                forEachStep(
                    node, entry.first, [&](Ways& next) { next.in += entry.second.in; }, [](NodeId) {});
            states += ways_[slot].size();
        }
        return states <= mostStates;
    }

    const Walk& walk_;
    /// By slot.
    std::vector<std::map<Key, Ways>> ways_;
};

std::vector<long double> pathsThrough(const Walk& walk) {
    return PathTraffic(walk).count();
}

} // namespace opscope
