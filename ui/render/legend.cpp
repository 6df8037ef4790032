#include "ui/render/legend.h"

#include "ui/render/strings.h"

#include "ui/render/trace_highlight.h"
#include <set>

namespace opscope {
namespace {

std::vector<LegendEntry> familyLegend(const Scene& scene, const Theme& theme) {
    constexpr std::array<const char*, familyCount> names{
        "layer",         "activation", "normalization", "pooling",      "arithmetic",
        "data movement", "shape",      "quantization",  "control flow", "other"};
    std::set<Family> families;
    for (std::size_t box = 0; box < scene.diagram().boxes.size(); ++box) {
        if (scene.diagram().boxes[box].node)
            families.insert(scene.composition().cards[box].family);
    }
    std::vector<LegendEntry> entries;
    for (const Family family : families)
        entries.push_back({names[static_cast<std::size_t>(family)], theme.colorOf(family)});
    return entries;
}

} // namespace

std::vector<LegendEntry> legendOf(const Scene& scene, const Answer* answer, const Theme& theme) {
    if (answer == nullptr || answer->count() == 0)
        return familyLegend(scene, theme);
    if (answer->walk() != nullptr)
        return {{"start", theme.start}, {"relay", theme.relay}, {"end", theme.end}};
    if (answer->cone() != nullptr)
        return {{"root", theme.start}, {"reached, numbered in visiting order", theme.relay}};
    std::vector<LegendEntry> entries{{answer->kind() == QueryKind::Repeat ? "chain" : "match", theme.relay}};
    const std::vector<std::string>& labels = answer->matches()->labels;
    for (std::size_t place = 0; place < labels.size(); ++place)
        entries.push_back({(answer->kind() == QueryKind::Graph ? "" : "$") + shown(labels[place]),
                           theme.colorOf(paletteInk(place))});
    return entries;
}

std::vector<LegendEntry> shadingLegend(const Shading& shading, const Theme& theme) {
    std::vector<LegendEntry> entries{{"no " + shading.title.toLower(), shadeColor(Shading::nothing, theme)}};
    if (!shading.most.isEmpty()) {
        entries.push_back({shading.least, shadeColor(0, theme)});
        entries.push_back({shading.most, shadeColor(1, theme)});
    }
    if (std::ranges::count(shading.boxes, Shading::unknown, &Shading::Box::level) > 0)
        entries.push_back({"unknown", shadeColor(Shading::unknown, theme)});
    return entries;
}

std::vector<LegendEntry> traceLegend(const Theme& theme) {
    return {{"current node", theme.start},
            {"so far", theme.relay},
            {"found", theme.colorOf(foundInk)},
            {"dead branch", theme.error}};
}

} // namespace opscope
