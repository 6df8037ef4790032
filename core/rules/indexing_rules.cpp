#include "core/rules/folding.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace opscope {
namespace {

/// The place that a Slice's start or end means, brought into the range from `least` to `most`.
Size clampedIndex(Application& in, const Size& index, const Size& size, const Size& least, const Size& most) {
    // Exporters write "to the end" as some large number.
    constexpr std::int64_t endless = 1'000'000'000;
    constexpr std::int64_t pastAnySize = std::int64_t{1} << 62U;
    if (const std::int64_t number = index.number().value_or(0);
        !size.isNumber() && (number >= endless || number <= -endless)) {
        if (number < pastAnySize && number > -pastAnySize)
            in.ledger.assume("No axis that a Slice takes to its end is longer than a billion.");
        return number > 0 ? most : least;
    }
    const Size counted =
        isAtLeast(index, 0) ? index : index + size * (isAtLeast(-1, index) ? 1 : isNegative(index));
    return minimum(maximum(counted, least), most);
}

struct Stretch {
    Size first = 0;
    Size length;
    Size step = 1;
};

Stretch stretchOf(Application& in, const Size& size, const Size& start, const Size& end, const Size& step) {
    if (step == 0)
        throw Misfit("it has a step of zero");
    if (isAtLeast(step, 0)) {
        const Size first = start == 0 ? 0 : clampedIndex(in, start, size, 0, size);
        return {first, ceilDiv(maximum(clampedIndex(in, end, size, 0, size) - first, 0), step), step};
    }
    if (!isAtLeast(0, step))
        return {{}, {}, {}};
    if (end == std::numeric_limits<std::int64_t>::max() || end == std::numeric_limits<std::int32_t>::max())
        return {{},
                in.unknownBecause(
                    "ONNX's specification and ONNX Runtime read this end of a backward slice differently"),
                {}};
    const Size first = clampedIndex(in, start, size, minimum(size - 1, 0), size - 1);
    const Size back = step == std::numeric_limits<std::int64_t>::min() ? -(step + 1) : -step;
    return {first, ceilDiv(maximum(first - clampedIndex(in, end, size, -1, size - 1), 0), back), step};
}

void slice(Application& in) {
    const auto listAt = [&](std::size_t slot, std::string_view older) {
        const Integers given = in.integers(older);
        return in.opset < 10 ? Sizes(given.begin(), given.end()) : in.list(slot);
    };
    in.give(Sizes(in.rank(0)));
    const Sizes starts = listAt(1, "starts");
    const Sizes ends = listAt(2, "ends");
    const Sizes steps = in.has(4) ? in.list(4) : Sizes(starts.size(), 1);
    std::optional<Integers> axes = in.numbersIfKnown(3, "axes");
    if (!axes)
        return;
    if (axes->empty()) {
        axes->resize(starts.size());
        std::iota(axes->begin(), axes->end(), 0);
    }
    if (ends.size() != starts.size() || steps.size() != starts.size() || axes->size() != starts.size())
        throw Misfit("its starts, ends, axes and steps differ in number");
    std::vector<Stretch> stretches;
    for (const Size& size : in.shape(0))
        stretches.push_back({.length = size});
    for (std::size_t place = 0; place < starts.size(); ++place) {
        const std::size_t axis = Application::axisOf((*axes)[place], stretches.size());
        stretches[axis] = stretchOf(in, in.shape(0)[axis], starts[place], ends[place], steps[place]);
    }
    std::ranges::transform(stretches, in.output().shape->begin(), &Stretch::length);
    if (const auto& ramp = in.input(0).ramp; ramp && stretches.size() == 1) {
        const Fact::Ramp taken{ramp->first + ramp->step * stretches[0].first, ramp->step * stretches[0].step};
        in.output().ramp = std::make_shared<const Fact::Ramp>(taken);
        fold(in, in.output(),
             [&](const Integers& index) { return Element{taken.first + taken.step * index[0]}; });
    }
    if (std::ranges::all_of(stretches, [](const Stretch& stretch) {
            return stretch.first.isNumber() && stretch.step.isNumber();
        }))
        foldByMoving(in, [&](Integers& index) {
            for (std::size_t axis = 0; axis < index.size(); ++axis)
                index[axis] = *stretches[axis].first.number() + index[axis] * *stretches[axis].step.number();
        });
}

/// Counted from the start; nothing unless it is a number.
std::optional<std::int64_t> placeAlong(const Element& index, std::int64_t size) {
    const std::optional<std::int64_t> number = index.whole.number();
    if (number && (*number < -size || *number >= size))
        throw Misfit(fmt::format("the index {} lies outside an axis of size {}", *number, size));
    return number && *number < 0 ? *number + size : number;
}

void foldGather(Application& in, std::size_t axis) {
    const Fact& data = in.input(0);
    const auto indices =
        (hasElements(data) || data.ramp) && isSmall(in.output()) ? ElementGrid::of(in, 1) : std::nullopt;
    if (!indices)
        return;
    const std::optional<ElementGrid> grid = ElementGrid::of(in, 0);
    fold(in, in.output(), [&](Integers index) {
        const Element picked = indices->at(std::span(index).subspan(axis, indices->sizes().size()));
        if (!grid) {
            const Size place = picked.whole + in.shape(0)[axis] * isNegative(picked.whole);
            return data.ramp && in.rank(0) == 1 ? Element{data.ramp->first + data.ramp->step * place}
                                                : Element();
        }
        const std::optional<std::int64_t> place = placeAlong(picked, grid->sizes()[axis]);
        const auto at = index.begin() + static_cast<std::ptrdiff_t>(axis);
        index.insert(index.erase(at, at + std::ssize(indices->sizes())), place.value_or(0));
        return place ? grid->at(index) : Element();
    });
}

void gather(Application& in) {
    gatherAlong(in, in.integer("axis", 0));
    const std::size_t axis = Application::axisOf(in.integer("axis", 0), in.rank(0));
    const std::optional<std::int64_t> size = in.shape(0)[axis].number();
    if (const Elements* indices = size && isSmall(in.input(1)) ? in.input(1).readElements() : nullptr) {
        for (const Element& index : *indices)
            placeAlong(index, *size);
    }
    foldGather(in, axis);
}

void gatherElements(Application& in) {
    in.give(in.shape(1));
    const auto indices =
        hasElements(in.input(0)) && isSmall(in.output()) ? ElementGrid::of(in, 1) : std::nullopt;
    const auto grid = indices && in.rank(0) == in.rank(1) ? ElementGrid::of(in, 0) : std::nullopt;
    if (!grid)
        return;
    const std::size_t axis = Application::axisOf(in.integer("axis", 0), in.rank(0));
    fold(in, in.output(), [&](Integers index) {
        const std::optional<std::int64_t> place = placeAlong(indices->at(index), grid->sizes()[axis]);
        index[axis] = place.value_or(0);
        return place ? grid->at(index) : Element();
    });
}

/// How many of an input's elements are not zero, if all are numbers.
std::optional<std::int64_t> countNonZero(Application& in, std::size_t slot) {
    const Elements* elements = in.input(slot).readElements();
    if (elements == nullptr || !std::ranges::all_of(*elements, [](const Element& element) {
            return element.real || element.whole.isNumber();
        }))
        return std::nullopt;
    return std::ranges::count_if(*elements, [](const Element& element) {
        return element.real ? *element.real != 0 : element.whole != 0;
    });
}

void nonZero(Application& in) {
    const std::optional<std::int64_t> count = countNonZero(in, 0);
    Size rank = in.input(0).shape ? Size(std::ssize(in.shape(0))) : Size();
    if (rank == 0)
        rank = in.agreed(0, 1);
    if (!in.input(0).shape)
        in.unrankedInput = 0;
    in.give({rank, count ? *count : in.decidedByData(0, 1)});
}

void compress(Application& in) {
    const bool flattens = in.attribute("axis") == nullptr;
    Sizes sizes = flattens ? Sizes{productOf(in.input(0).shape.value_or(Sizes(1)))} : in.shape(0);
    const std::size_t axis = Application::axisOf(in.integer("axis", 0), sizes.size());
    const std::optional<std::int64_t> count = countNonZero(in, 1);
    sizes[axis] =
        count && isAtLeast(sizes[axis], productOf(in.shape(1))) ? *count : in.decidedByData(0, axis);
    in.give(std::move(sizes));
}

void unique(Application& in) {
    const bool flattens = in.attribute("axis") == nullptr;
    Sizes sizes = flattens ? Sizes{productOf(in.input(0).shape.value_or(Sizes(1)))} : in.shape(0);
    const std::size_t axis = Application::axisOf(in.integer("axis", 0), sizes.size());
    in.output(2).shape = Sizes{sizes[axis]};
    sizes[axis] = in.decidedByData(0, axis);
    in.output(1).shape = in.output(3).shape = Sizes{sizes[axis]};
    in.give(std::move(sizes));
}

void topK(Application& in) {
    Sizes sizes = in.shape(0);
    const std::size_t axis = Application::axisOf(in.integer("axis", -1), sizes.size());
    Size count = in.opset < 10 ? in.integer("k") : in.scalar(1);
    if (isAtLeast(count, sizes[axis] + 1))
        throw Misfit("it takes more elements than the axis has");
    if (!count.known() && in.input(1).isFromData)
        count = in.decidedByData(0, axis);
    sizes[axis] = count;
    in.output(1).shape = sizes;
    in.give(std::move(sizes));
}

void oneHot(Application& in) {
    Sizes sizes = in.shape(0);
    const std::size_t axis = Application::axisOf(in.integer("axis", -1), sizes.size() + 1);
    const Elements depth = in.elements(1);
    sizes.insert(sizes.begin() + static_cast<std::ptrdiff_t>(axis),
                 depth.empty() ? Size()
                               : castElement(depth.front(), in.input(1).element, ElementType::Int64).whole);
    in.give(std::move(sizes));
}

} // namespace

void gatherAlong(Application& in, std::int64_t givenAxis) {
    Sizes sizes = in.shape(0);
    const auto at = sizes.erase(sizes.begin() +
                                static_cast<std::ptrdiff_t>(Application::axisOf(givenAxis, sizes.size())));
    sizes.insert(at, in.shape(1).begin(), in.shape(1).end());
    in.give(std::move(sizes));
}

void gatherByCoordinates(Application& in) {
    const std::optional<std::int64_t> taken = (in.size(1, -1) + in.integer("batch_dims", 0)).number();
    if (!taken)
        throw Undecided();
    if (*taken < 0 || *taken > std::ssize(in.shape(0)))
        throw Misfit(fmt::format("its indices name {} axes of a tensor of rank {}", *taken, in.rank(0)));
    Sizes sizes(in.shape(1).begin(), in.shape(1).end() - 1);
    sizes.insert(sizes.end(), in.shape(0).begin() + *taken, in.shape(0).end());
    in.give(std::move(sizes));
}

std::vector<ShapeRule> indexingRules() {
    using enum ElementType;
    return {
        {"Slice", slice},
        {"Gather", gather},
        {"GatherElements", gatherElements, {0}, false},
        {"GatherND", gatherByCoordinates},
        {"NonZero", nonZero, {Int64}, false},
        {"Compress", compress, {0}, false},
        {"Unique", unique, {0, Int64}, false},
        {"TopK", topK, {0, Int64}},
        {"OneHot", oneHot, {2}},
        {"NonMaxSuppression", [](Application& in) { in.give({in.decidedByData(0, 0), 3}); }, {Int64}, false},
    };
}

} // namespace opscope
