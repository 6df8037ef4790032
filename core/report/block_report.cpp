#include "core/report/block_report.h"

#include "core/base/text.h"
#include "core/blocks/block_query.h"
#include "core/report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace opscope {
namespace {

/// For each repeat, and last for the model itself, the repeats that are listed directly below it.
std::vector<std::vector<std::size_t>> repeatsBelowEach(const Model& model, std::span<const Repeat> repeats) {
    std::vector<std::vector<std::size_t>> below(repeats.size() + 1);
    std::vector<std::size_t> innermost(model.nodes.size(), repeats.size());
    for (std::size_t place = 0; place < repeats.size(); ++place) {
        std::map<std::size_t, std::size_t> held;
        for (const std::vector<NodeId>& instance : repeats[place].instances) {
            ++held[innermost[instance.front().index]];
            for (const NodeId node : instance)
                innermost[node.index] = place;
        }
        const auto most = std::ranges::max_element(held, {}, [](const auto& entry) { return entry.second; });
        below[most->first].push_back(place);
    }
    return below;
}

/// "4 × Conv, Add: 7 nodes each, from nodes 3, 10, 26, …"
std::string repeatLine(const Model& model, const Repeat& repeat, const std::string& title) {
    constexpr std::size_t mostListed = 3;
    std::vector<std::string> starts;
    for (std::size_t place = 0; place < std::min(mostListed, repeat.instances.size()); ++place)
        starts.push_back(printable(model.idText(std::ranges::min(repeat.instances[place]))));
    if (repeat.instances.size() > mostListed)
        starts.emplace_back("…");
    return fmt::format("{} × {}: {} each, from nodes {}\n", repeat.instances.size(), printable(title),
                       counted(repeat.instances.front().size(), "node"), fmt::join(starts, ", "));
}

} // namespace

std::string blocksText(const Model& model, std::span<const Repeat> repeats,
                       const std::vector<std::string>& titles) {
    std::string text =
        fmt::format("{}: {}\n", printable(model.path.string()),
                    repeats.empty() ? "no repeated blocks" : counted(repeats.size(), "repeated block"));
    const std::vector<std::vector<std::size_t>> below = repeatsBelowEach(model, repeats);
    for (std::vector<std::pair<std::size_t, std::size_t>> stack{{repeats.size(), 0}}; !stack.empty();) {
        const auto [place, depth] = stack.back();
        stack.pop_back();
        if (depth > 0)
            text += std::string(2 * depth, ' ') + repeatLine(model, repeats[place], titles[place]);
        for (const std::size_t inner : std::views::reverse(below[place]))
            stack.emplace_back(inner, depth + 1);
    }
    return text;
}

std::string blocksJson(const Model& model, std::span<const Repeat> repeats,
                       const std::vector<std::string>& titles) {
    Json blocks = Json::array();
    for (std::size_t place = 0; place < repeats.size(); ++place) {
        Json instances = Json::array();
        for (const std::vector<NodeId>& instance : repeats[place].instances) {
            Json& ids = instances.emplace_back(Json::array());
            for (const NodeId node : instance)
                ids.push_back(validUtf8(model.idText(node)));
        }
        const std::optional<std::string> query = queryForRepeat(model, repeats[place]).value();
        blocks.push_back({{"title", validUtf8(titles[place])},
                          {"instances", std::move(instances)},
                          {"query", query ? Json(validUtf8(*query)) : Json()}});
    }
    return Json{{"model", validUtf8(model.path.string())}, {"blocks", std::move(blocks)}}.dump();
}

} // namespace opscope
