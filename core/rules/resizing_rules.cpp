#include "core/rules/folding.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <numeric>

namespace opscope {
namespace {

/// The axes that `count` numbers are for: those given, or else all.
std::vector<std::size_t> axesMeant(Application& in, const Integers& given, std::size_t count) {
    std::vector<std::size_t> axes(given.empty() ? in.rank(0) : given.size());
    std::iota(axes.begin(), axes.end(), 0);
    for (std::size_t place = 0; place < given.size(); ++place)
        axes[place] = Application::axisOf(given[place], in.rank(0));
    if (axes.size() != count)
        throw Misfit(
            fmt::format("it is given numbers for {} axes, and needs them for {}", count, axes.size()));
    return axes;
}

Size scaledSize(Application& in, const Size& size, const Element& scale) {
    if (!size.known() || !scale.known())
        return Size().alsoFrom(size).alsoFrom(scale.whole);
    const auto floorIn = [&](ElementType type) {
        const Element product =
            compute(Binary::Multiply, castElement({size}, ElementType::Int64, type), scale, type);
        return compute(Unary::Floor, product, type).asSize();
    };
    const Size exact = floorIn(ElementType::Float64);
    return exact.known() ? in.agreed(exact, floorIn(ElementType::Float32))
                         : in.unknownBecause(
                               "how the product of the size and the scale is rounded depends on the size");
}

void resizeByScales(Application& in, const Elements& scales) {
    Sizes sizes = in.shape(0);
    const bool crops = in.text("coordinate_transformation_mode") == "tf_crop_and_resize";
    for (std::size_t place = 0; const std::size_t axis : axesMeant(in, in.integers("axes"), scales.size()))
        sizes[axis] =
            crops ? in.unknownBecause(
                        "ONNX's specification scales the region that it crops, and ONNX Runtime the whole")
                  : scaledSize(in, sizes[axis], scales[place++]);
    in.give(std::move(sizes));
}

/// One scale serves all axes: the least or the greatest of those that the wanted sizes call for.
void keepAspectRatio(Application& in, Sizes& wanted, const std::vector<std::size_t>& axes, bool fitsInside) {
    std::vector<double> ratios;
    for (std::size_t place = 0; place < axes.size(); ++place) {
        const std::int64_t size = in.shape(0)[axes[place]].number().value_or(0);
        if (size == 0 || !wanted[place].isNumber()) {
            std::ranges::fill(
                wanted, in.unreadInput
                            ? Size()
                            : in.unknownBecause(
                                  "it keeps the aspect ratio, which cannot be followed for free sizes"));
            return;
        }
        ratios.push_back(static_cast<double>(*wanted[place].number()) / static_cast<double>(size));
    }
    for (std::size_t place = 0; place < axes.size(); ++place) {
        const double ratio = fitsInside ? std::ranges::min(ratios) : std::ranges::max(ratios);
        const auto size = static_cast<double>(*in.shape(0)[axes[place]].number());
        wanted[place] = in.agreed(
            Element{.real = std::round(ratio * size)}.asSize(),
            Element{.real = std::round(static_cast<float>(ratio) * static_cast<float>(size))}.asSize());
    }
}

void resizeToSizes(Application& in, Sizes wanted) {
    const std::vector<std::size_t> axes = axesMeant(in, in.integers("axes"), wanted.size());
    if (const std::string policy = in.text("keep_aspect_ratio_policy", "stretch"); policy != "stretch")
        keepAspectRatio(in, wanted, axes, policy == "not_larger");
    Sizes sizes = in.shape(0);
    for (std::size_t place = 0; place < axes.size(); ++place)
        sizes[axes[place]] = wanted[place];
    in.give(std::move(sizes));
}

void resize(Application& in) {
    in.give(Sizes(in.rank(0)));
    if (in.node.type() == "Upsample" && !in.has(1)) {
        Elements scales;
        for (const double scale : in.reals("scales"))
            scales.push_back({.real = scale});
        if (in.opset >= 7)
            resizeByScales(in, scales);
    } else if (in.node.type() == "Upsample" || in.opset < 11) {
        resizeByScales(in, in.elements(1));
    } else if (Sizes wanted = in.has(3) ? in.list(3) : Sizes(); !wanted.empty()) {
        resizeToSizes(in, std::move(wanted));
    } else {
        resizeByScales(in, in.elements(2));
    }
}

} // namespace

void padAxes(Application& in) {
    in.give(Sizes(in.rank(0)));
    const Integers older = in.integers(in.attribute("paddings") != nullptr ? "paddings" : "pads");
    const Sizes pads = in.has(1) ? in.list(1) : Sizes(older.begin(), older.end());
    const std::vector<std::size_t> axes = axesMeant(in, in.numbers(3), pads.size() / 2);
    Sizes sizes = in.shape(0);
    Integers offsets(sizes.size());
    bool isFollowed = in.text("mode", "constant") == "constant";
    for (std::size_t place = 0; place < axes.size(); ++place) {
        sizes[axes[place]] = sizes[axes[place]] + pads[place] + pads[axes.size() + place];
        offsets[axes[place]] = pads[place].number().value_or(0);
        isFollowed = isFollowed && pads[place].number() >= 0;
    }
    in.give(std::move(sizes));
    const auto grid = isFollowed && in.has(1) && hasElements(in.input(0)) && isSmall(in.output())
                          ? ElementGrid::of(in, 0)
                          : std::nullopt;
    if (!grid)
        return;
    const Elements* given = in.has(2) ? in.input(2).readElements() : nullptr;
    Element filler =
        given != nullptr && !given->empty()
            ? given->front()
            : (in.has(2) ? Element() : castElement({0}, ElementType::Int64, in.output().element));
    fold(in, in.output(), [&](Integers index) {
        for (std::size_t axis = 0; axis < index.size(); ++axis) {
            index[axis] -= offsets[axis];
            if (index[axis] < 0 || index[axis] >= grid->sizes()[axis])
                return filler;
        }
        return grid->at(index);
    });
}

std::vector<ShapeRule> resizingRules() {
    return {
        {"Resize Upsample", resize},
        {"Pad", padAxes},
        {"CenterCropPad", [](Application& in) { resizeToSizes(in, in.list(1)); }},
    };
}

} // namespace opscope
