#include "core/layout/stubbing.h"

#include <algorithm>
#include <tuple>

namespace opscope {
namespace {

constexpr std::uint32_t farSpan = 20;
constexpr std::uint32_t nearSpan = 3;
/// The most ranks that a wire passes without anything leaving or joining it.
constexpr std::uint32_t longestSpan = 250;
/// Where long wires are so many that they need more waypoints than this, shorter ones are stubbed too.
constexpr std::size_t freeWaypoints = 5000;
constexpr std::size_t waypointsPerPart = 8;
constexpr std::size_t crowdedFrame = 32;
constexpr std::size_t keptOfCrowd = 3;

using ArcRun = std::span<const std::uint32_t>;

/// Calls `visit` for each run of arcs that agree in `key`.
template <typename Key, typename Visit>
void forEachRun(ArcRun arcs, const Key& key, const Visit& visit) {
    while (!arcs.empty()) {
        const auto end =
            std::ranges::find_if(arcs, [&](std::uint32_t arc) { return key(arc) != key(arcs.front()); });
        visit(ArcRun(arcs.begin(), end));
        arcs = ArcRun(end, arcs.end());
    }
}

class Stubber {
public:
    Stubber(Level& level, std::uint32_t spanLimit)
        : level_(level), arcs_(level.arcs), spanLimit_(spanLimit), isOfFan_(arcs_.size()) {}

    /// Gives about how many waypoints the arcs need that are left.
    std::size_t run() {
        std::vector<std::uint32_t> forward;
        for (std::uint32_t arc = 0; arc < arcs_.size(); ++arc) {
            arcs_[arc].stubbed = arcs_[arc].leadsBack || level_.spanOf(arcs_[arc]) > spanLimit_;
            arcs_[arc].isGathered = false;
            if (!arcs_[arc].leadsBack)
                forward.push_back(arc);
        }
        const auto origin = [&](std::uint32_t arc) { return std::pair(arcs_[arc].from, arcs_[arc].source); };
        std::ranges::stable_sort(forward, {}, [&](std::uint32_t arc) {
            return std::tuple(origin(arc), spanOf(arc), targetOf(arc));
        });
        forEachRun(forward, origin, [&](ArcRun leaving) { judgeLeaving(leaving); });

        std::vector<std::uint32_t> byTarget = forward;
        std::ranges::stable_sort(byTarget, {},
                                 [&](std::uint32_t arc) { return std::pair(targetOf(arc), spanOf(arc)); });
        forEachRun(
            byTarget, [&](std::uint32_t arc) { return targetOf(arc); },
            [&](ArcRun entering) {
                const Level::Item::Kind kind = level_.items[targetOf(entering.front())].kind;
                if (kind == Level::Item::Kind::Box)
                    gather(entering);
                else if (kind == Level::Item::Kind::Frame && entering.size() > crowdedFrame)
                    thinOut(entering);
            });

        forEachRun(forward, origin, [&](ArcRun leaving) {
            const auto longest = std::find_if(leaving.rbegin(), leaving.rend(), [&](std::uint32_t arc) {
                return !arcs_[arc].stubbed && !arcs_[arc].isGathered;
            });
            waypoints_ += longest == leaving.rend() ? 0 : spanOf(*longest) - 1;
        });
        return waypoints_;
    }

private:
    std::uint32_t spanOf(std::uint32_t arc) const { return level_.spanOf(arcs_[arc]); }
    std::uint32_t targetOf(std::uint32_t arc) const { return arcs_[arc].to; }

    std::size_t countDistinct(ArcRun arcs, std::uint32_t Level::Arc::* end) const {
        std::size_t count = 0;
        forEachRun(arcs, [&](std::uint32_t arc) { return arcs_[arc].*end; }, [&](ArcRun) { ++count; });
        return count;
    }

    /// Of the links from one box, the shortest first. Many readers in one rank share a rail, and are drawn.
    void judgeLeaving(ArcRun leaving) {
        if (countDistinct(leaving, &Level::Arc::to) < wideFan)
            return;
        std::vector<std::uint32_t> scattered;
        std::uint32_t reach = 0;
        forEachRun(
            leaving, [&](std::uint32_t arc) { return spanOf(arc); },
            [&](ArcRun inRank) {
                const bool isRow = countDistinct(inRank, &Level::Arc::to) >= wideFan &&
                                   spanOf(inRank.front()) - reach <= spanLimit_;
                for (const std::uint32_t arc : inRank) {
                    isOfFan_[arc] = true;
                    if (isRow) {
                        arcs_[arc].stubbed = false;
                        reach = spanOf(arc);
                    } else {
                        scattered.push_back(arc);
                    }
                }
            });
        if (countDistinct(scattered, &Level::Arc::to) < wideFan || spanOf(scattered.back()) <= farSpan)
            return;
        for (const std::uint32_t arc : scattered)
            arcs_[arc].stubbed = spanOf(arc) > nearSpan;
    }

    /// Of the arcs into one box, the shortest first.
    void gather(ArcRun entering) {
        std::vector<std::uint32_t> joining;
        for (const std::uint32_t arc : entering) {
            const std::uint32_t reach = joining.empty() ? 0 : spanOf(joining.back());
            if (!isOfFan_[arc] && spanOf(arc) > 1 && spanOf(arc) - reach <= spanLimit_)
                joining.push_back(arc);
        }
        if (countDistinct(joining, &Level::Arc::from) < wideFan)
            return;
        for (const std::uint32_t arc : joining) {
            arcs_[arc].stubbed = false;
            arcs_[arc].isGathered = true;
        }
        waypoints_ += spanOf(joining.back()) - 1;
    }

    /// Each would need a port, and a wire of its own on both sides of it. The latest are likely to be the
    /// main flow.
    void thinOut(ArcRun entering) {
        std::vector<std::uint32_t> latestFirst(entering.begin(), entering.end());
        std::ranges::sort(latestFirst, std::greater(), [&](std::uint32_t arc) { return arcs_[arc].source; });
        for (const std::uint32_t arc : std::span(latestFirst).subspan(keptOfCrowd))
            arcs_[arc].stubbed = true;
    }

    Level& level_;
    std::vector<Level::Arc>& arcs_;
    std::uint32_t spanLimit_;
    /// By arc: whether its source has many readers.
    std::vector<bool> isOfFan_;
    std::size_t waypoints_ = 0;
};

} // namespace

void stubOrGatherArcs(Level& level) {
    const std::size_t budget = freeWaypoints + waypointsPerPart * (level.items.size() + level.arcs.size());
    std::uint32_t spanLimit = longestSpan;
    while (Stubber(level, spanLimit).run() > budget && spanLimit > farSpan)
        spanLimit /= 2;
}

} // namespace opscope
