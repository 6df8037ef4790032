#include "core/blocks/seeds.h"

#include "core/blocks/digest.h"

#include <algorithm>
#include <unordered_map>

namespace opscope {

std::vector<Seed> splitByColour(const BareGraph& graph, const std::vector<Seed>& groups, std::size_t radius) {
    std::vector<Seed> parts;
    std::unordered_map<std::uint64_t, std::uint32_t> places;
    for (const Seed& group : groups) {
        const std::size_t firstPart = parts.size();
        for (const Vertex vertex : group) {
            const std::uint64_t key =
                std::uint64_t{graph[vertex].label} << 32U | graph[vertex].colours[radius];
            const auto [place, isNew] = places.try_emplace(key, nextIndex(parts));
            if (isNew || place->second < firstPart) {
                place->second = nextIndex(parts);
                parts.emplace_back();
            }
            parts[place->second].push_back(vertex);
        }
    }
    std::erase_if(parts, [](const Seed& part) { return part.size() < 2; });
    std::ranges::sort(parts, {}, [](const Seed& part) { return std::pair(part.size(), part.front()); });
    return parts;
}

std::uint64_t fingerprintOf(std::span<const Vertex> vertices) {
    std::uint64_t sum = 0;
    for (const Vertex vertex : vertices)
        sum += folded(vertex, vertices.size());
    return sum;
}

} // namespace opscope
