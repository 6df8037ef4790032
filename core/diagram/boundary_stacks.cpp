#include "core/diagram/boundary_stacks.h"

#include <algorithm>
#include <map>
#include <set>

namespace opscope {
namespace {

constexpr std::size_t mostUnstacked = 6;
/// With more kinds of names than this, names no longer keep values apart.
constexpr std::size_t mostNameStems = 8;

std::string_view stemOf(std::string_view name) {
    return name.substr(0, name.find_first_of("0123456789"));
}

/// By box: the first that it can be one with.
std::vector<std::uint32_t> stackHeads(const Model& model, const Diagram& diagram) {
    std::map<std::uint32_t, std::set<std::uint32_t>> neighbours;
    std::set<std::string_view> stems;
    for (std::uint32_t box = 0; box < diagram.boxes.size(); ++box) {
        if (const ValueId value = diagram.boxes[box].value) {
            neighbours[box];
            stems.insert(stemOf(model[value].name));
        }
    }
    if (neighbours.size() <= mostUnstacked)
        return {};
    for (const auto& [from, to] : diagram.links) {
        if (diagram.boxes[from].value)
            neighbours[from].insert(to);
        if (diagram.boxes[to].value)
            neighbours[to].insert(from);
    }
    std::vector<std::uint32_t> heads(diagram.boxes.size());
    std::iota(heads.begin(), heads.end(), 0);
    std::map<std::tuple<Diagram::Box::Kind, std::string_view, std::set<std::uint32_t>>, std::uint32_t> firsts;
    for (auto& [box, others] : neighbours) {
        const std::string_view stem =
            stems.size() <= mostNameStems ? stemOf(model[diagram.boxes[box].value].name) : "";
        heads[box] =
            firsts.try_emplace({diagram.boxes[box].kind, stem, std::move(others)}, box).first->second;
    }
    return heads;
}

} // namespace

void stackBoundary(const Model& model, Diagram& diagram) {
    std::vector<std::uint32_t> renumbered = stackHeads(model, diagram);
    if (renumbered.empty())
        return;
    std::vector<Diagram::Box> boxes;
    for (std::uint32_t box = 0; box < renumbered.size(); ++box) {
        if (renumbered[box] == box) {
            renumbered[box] = nextIndex(boxes);
            boxes.push_back(std::move(diagram.boxes[box]));
        } else {
            renumbered[box] = renumbered[renumbered[box]];
            ++boxes[renumbered[box]].runLength;
        }
    }
    diagram.boxes = std::move(boxes);
    for (std::uint32_t& box : diagram.boxOf)
        box = box == noIndex ? noIndex : renumbered[box];
    const std::vector<Diagram::Link> links = std::exchange(diagram.links, {});
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> merged;
    for (Diagram::Edge& edge : diagram.edges) {
        const std::pair ends(renumbered[links[edge.link].from], renumbered[links[edge.link].to]);
        edge.link = merged.try_emplace(ends, nextIndex(diagram.links)).first->second;
        if (edge.link == diagram.links.size())
            diagram.links.push_back({ends.first, ends.second});
    }
}

} // namespace opscope
