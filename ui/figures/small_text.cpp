#include "ui/figures/figures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace opscope {

std::string smallTextWarning(const Page& page, const FigureOptions& options, bool namesFlags) {
    const double points = page.sheet ? page.smallestText() : smallestReadableText;
    if (points >= smallestReadableText)
        return {};
    const Composition& drawn = page.pictures.front().scene->composition();
    const NodeTraits& traits = drawn.outline().traits;
    const auto hasBoxFor = [&](const std::vector<bool>& trait) {
        return std::ranges::any_of(
            drawn.diagram.boxes, [&](const Diagram::Box& box) { return box.node && trait[box.node.index]; });
    };
    using Scope = FigureOptions::Scope;
    const bool canChange = options.scope != Scope::VisiblePart;
    const bool hasDetails = canChange && !drawn.view.page;
    std::vector<std::string> parts;
    const auto suggest = [&](bool helps, const std::string& what, const char* flag) {
        if (helps)
            parts.push_back(namesFlags ? what + " (" + flag + ')' : what);
    };
    suggest(options.scope <= Scope::Selection && !options.isOverview && drawn.diagram.boxes.size() > 20,
            "the insides of modules", "--overview");
    suggest(options.scope == Scope::WholeGraph, "all but one module", "--group");
    suggest(options.scope == Scope::AllMatches && drawn.diagram.boxes.size() > 20, "all but one match",
            "--match");
    suggest(page.pictures.size() > 1, "some panels", "--limit");
    suggest(options.needsMatches() && options.context > 0, "the context", "no --context");
    suggest(hasDetails && hasBoxFor(traits.isShapeArithmetic), "shape arithmetic", "--hide-shape-arithmetic");
    suggest(hasDetails && hasBoxFor(traits.isQuantizer), "quantizers", "--hide-qdq");
    suggest(hasDetails && options.style.showsAttributes, "attributes", "no --attributes");
    suggest(hasDetails && options.style.namesNodes(), "names", "--hide-names");
    suggest(hasDetails && options.style.showsWeights, "weights", "--hide-weights");
    suggest(canChange && options.style.showsShapes, "shapes", "--hide-shapes");
    suggest(options.hasCaption, "the caption", "no --caption");
    suggest(options.hasLegend, "the legend", "no --legend");
    return fmt::format(
        "the smallest text has {:.2g} pt, and under {} pt it is hard to read; take a larger page{}{}",
        points < 1 ? points : std::floor(points * 10) / 10, smallestReadableText,
        parts.empty() ? "" : ", or leave out some of these: ", fmt::join(parts, ", "));
}

} // namespace opscope
