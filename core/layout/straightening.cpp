#include "core/layout/straightening.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope {
namespace {

constexpr double far = std::numeric_limits<double>::infinity();

struct Neighbours {
    std::uint32_t left = noIndex;
    std::uint32_t right = noIndex;
};

std::vector<Neighbours> neighboursInRanks(const Lattice& lattice, const std::vector<double>& centres) {
    std::vector<Neighbours> neighbours(centres.size());
    std::vector<std::uint32_t> row;
    for (std::size_t rank = 0; rank < lattice.verticesByRank.size(); ++rank) {
        row.assign(lattice.verticesByRank[rank].begin(), lattice.verticesByRank[rank].end());
        std::erase_if(row, [&](std::uint32_t vertex) { return std::isnan(centres[vertex]); });
        std::ranges::sort(row, {}, [&](std::uint32_t vertex) { return centres[vertex]; });
        for (std::size_t place = 1; place < row.size(); ++place) {
            neighbours[row[place]].left = row[place - 1];
            neighbours[row[place - 1]].right = row[place];
        }
    }
    return neighbours;
}

} // namespace

void straightenBuses(const Lattice& lattice, std::span<const double> breadths, std::vector<double>& centres) {
    const std::vector<Neighbours> neighbours = neighboursInRanks(lattice, centres);
    const auto roomOf = [&](std::uint32_t vertex) {
        const double centre = centres[vertex];
        if (lattice.vertices[vertex].onSpine)
            return std::pair(centre, centre);
        const auto [left, right] = neighbours[vertex];
        return std::pair(
            left == noIndex ? -far
                            : std::min(centre, centres[left] + (breadths[left] + breadths[vertex]) / 2),
            right == noIndex ? far
                             : std::max(centre, centres[right] - (breadths[right] + breadths[vertex]) / 2));
    };
    // Each longest run of waypoints that has room in common moves onto one line.
    const auto straighten = [&](std::uint32_t first, std::uint32_t end) {
        while (first < end && !std::isnan(centres[first])) {
            auto [low, high] = roomOf(first);
            std::uint32_t next = first + 1;
            for (; next < end && !std::isnan(centres[next]); ++next) {
                const auto [left, right] = roomOf(next);
                if (left > high || right < low)
                    break;
                low = std::max(low, left);
                high = std::min(high, right);
            }
            std::fill(centres.begin() + first, centres.begin() + next,
                      std::clamp(centres[(first + next) / 2], low, high));
            first = next;
        }
    };
    // A wire that moves makes room for the one beside it.
    constexpr int passes = 3;
    for (int pass = 0; pass < passes; ++pass) {
        for (const Lattice::Bus& bus : lattice.buses)
            straighten(bus.firstWaypoint, bus.endWaypoint);
        for (const Lattice::Collector& collector : lattice.collectors)
            straighten(collector.firstWaypoint, collector.endWaypoint);
    }
}

} // namespace opscope
