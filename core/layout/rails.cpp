#include "core/layout/rails.h"

#include "core/layout/level.h"

#include <algorithm>
#include <cmath>
#include <queue>

namespace opscope {
namespace {

/// How far a fan has to swing to get a rail, and how far a single wire.
constexpr double fanSwing = 600;
constexpr double loneSwing = 1600;
/// More rails than this in a gap are no easier to follow than curves.
constexpr std::size_t mostLoneRails = 4;
/// Keeps apart the ends of two rails on one track, and leaves room for arrows that stand side by side.
constexpr double railMargin = 60;

/// Hops that could share a rail.
struct Sheaf {
    std::uint32_t rank = 0;
    std::size_t count = 0;
    double left = std::numeric_limits<double>::infinity();
    double right = -left;
    double swing = 0;
    /// Where its track is to be noted.
    std::uint32_t* track = nullptr;

    void add(const Hop& hop) {
        rank = hop.rank;
        ++count;
        left = std::min({left, hop.from, hop.to});
        right = std::max({right, hop.from, hop.to});
        swing = std::max(swing, std::abs(hop.to - hop.from));
    }

    bool isWideFan() const { return count >= wideFan && swing > fanSwing; }
};

/// Calls `visit` with the bus and the sheaf of each run of hops that are of one bus in one gap.
template <typename Visit>
void forEachSheaf(std::span<const Hop> hops, const Visit& visit) {
    Sheaf sheaf;
    for (std::size_t place = 0; place < hops.size(); ++place) {
        const Hop& hop = hops[place];
        sheaf.add(hop);
        if (place + 1 == hops.size() || hops[place + 1].bus != hop.bus || hops[place + 1].rank != hop.rank)
            visit(hop.bus, std::exchange(sheaf, {}));
    }
}

void assignTracks(std::vector<Sheaf>& railed, std::vector<Rails::Gap>& gaps) {
    std::ranges::stable_sort(railed, {},
                             [](const Sheaf& sheaf) { return std::pair(sheaf.rank, sheaf.left); });
    using End = std::pair<double, std::uint32_t>;
    std::priority_queue<End, std::vector<End>, std::greater<>> ends;
    for (const Sheaf& sheaf : railed) {
        std::uint32_t& trackCount = gaps[sheaf.rank].trackCount;
        if (trackCount == 0)
            ends = {};
        if (ends.empty() || ends.top().first + railMargin > sheaf.left) {
            *sheaf.track = trackCount++;
        } else {
            *sheaf.track = ends.top().second;
            ends.pop();
        }
        ends.emplace(sheaf.right, *sheaf.track);
    }
}

} // namespace

Rails::Rails(std::span<const Hop> hops, std::uint32_t rankCount) : gaps(rankCount) {
    std::vector<Sheaf> railed;
    const auto addRail = [&](const Sheaf& sheaf, std::uint32_t& track) {
        railed.emplace_back(sheaf).track = &track;
    };
    forEachSheaf(hops, [&](std::uint32_t bus, const Sheaf& sheaf) {
        if (bus != noIndex && sheaf.isWideFan())
            addRail(sheaf, spreading[{bus, sheaf.rank}]);
    });

    std::vector<Hop> curves(hops.begin(), hops.end());
    const auto dropRailed = [&] {
        std::erase_if(curves, [&](const Hop& hop) {
            return spreading.contains({hop.bus, hop.rank}) || merging.contains(hop.mergesAt);
        });
    };
    dropRailed();
    std::map<std::uint32_t, Sheaf> byEnd;
    for (const Hop& hop : curves) {
        if (hop.mergesAt != noIndex)
            byEnd[hop.mergesAt].add(hop);
    }
    for (const auto& [vertex, sheaf] : byEnd) {
        if (sheaf.isWideFan())
            addRail(sheaf, merging[vertex]);
    }
    dropRailed();

    std::vector<std::size_t> farCounts(rankCount);
    forEachSheaf(curves, [&](std::uint32_t, const Sheaf& sheaf) {
        farCounts[sheaf.rank] += sheaf.swing > loneSwing ? 1 : 0;
    });
    forEachSheaf(curves, [&](std::uint32_t bus, const Sheaf& sheaf) {
        if (bus != noIndex && sheaf.swing > loneSwing && farCounts[sheaf.rank] <= mostLoneRails)
            addRail(sheaf, spreading[{bus, sheaf.rank}]);
        else
            gaps[sheaf.rank].swing = std::max(gaps[sheaf.rank].swing, sheaf.swing);
    });
    assignTracks(railed, gaps);
}

} // namespace opscope
