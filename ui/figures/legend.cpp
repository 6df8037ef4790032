#include "ui/figures/legend.h"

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

std::vector<LegendEntry> legendOf(const Picture& picture, std::span<const LegendKey> keys,
                                  const Theme& theme) {
    const Shading& shading = picture.overlay.shading();
    if (keys.empty() && shading.boxes.empty())
        return familyLegend(*picture.scene, theme);
    std::vector<LegendEntry> entries;
    for (const LegendKey& key : keys)
        entries.push_back({key.text, theme.colorOf(key.ink)});
    if (!shading.boxes.empty())
        std::ranges::copy(shadingLegend(shading, theme), std::back_inserter(entries));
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

} // namespace opscope
