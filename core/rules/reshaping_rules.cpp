#include "core/algebra/size_text.h"
#include "core/rules/folding.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace opscope {
namespace {

/// The elements stay in their order.
void giveSameElements(Application& in, Sizes sizes) {
    in.give(std::move(sizes));
    in.output().takeElementsOf(in.input(0));
}

/// By axis: whether `axes` names it.
std::vector<bool> markAxes(const Integers& axes, std::size_t rank) {
    std::vector<bool> isNamed(rank);
    for (const std::int64_t axis : axes)
        isNamed[Application::axisOf(axis, rank)] = true;
    return isNamed;
}

/// A size in a Reshape's target, where 0 stands for the input's own size at that place.
Size reshapedSize(Application& in, const Size& wanted, std::size_t axis) {
    if (!isAtLeast(wanted, 0) && wanted.isNumber())
        throw Misfit("its target holds the size " + textOf(wanted));
    const std::optional<Sizes>& source = in.input(0).shape;
    if (!wanted.known() || isAtLeast(wanted, 1) || (in.integer("allowzero", 0) != 0 && isAtLeast(wanted, 0)))
        return wanted;
    if (wanted == 0)
        return source ? in.size(0, static_cast<std::int64_t>(axis)) : Size();
    const bool zeroMeansZero = source && (axis >= source->size() || exactQuotient((*source)[axis], wanted));
    if ((!zeroMeansZero || !isAtLeast(wanted, 0)) &&
        in.ledger.isNewAssumption("above zero " + textOf(wanted)))
        in.ledger.assumptions.push_back(fmt::format("{} is above zero in the target of {}.", textOf(wanted),
                                                    in.model.mention(in.node.id)));
    return wanted;
}

void reshape(Application& in) {
    const Integers older = in.integers("shape");
    Sizes sizes = in.opset < 5 ? Sizes(older.begin(), older.end()) : in.list(1);
    if (std::ranges::count(sizes, Size(-1)) > 1)
        throw Misfit("its target holds -1 more than once");
    const auto rest = std::ranges::find(sizes, Size(-1));
    Sizes given;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        if (sizes[axis] != -1)
            given.push_back(sizes[axis] = reshapedSize(in, sizes[axis], axis));
    }
    // Sizes that both sides have cancel out, even those that are copied and unknown.
    Sizes source = in.input(0).shape.value_or(Sizes(1));
    for (Size& size : given) {
        if (const auto twin = std::ranges::find(source, size);
            size.isExpression() && twin != source.end() && (rest != sizes.end() || isAtLeast(size, 1)))
            size = *twin = 1;
    }
    const Size have = productOf(source);
    const Size want = productOf(given);
    if (rest == sizes.end()) {
        if (have != want)
            in.same(productOf(in.input(0).shape.value_or(Sizes(1))), productOf(sizes),
                    "the numbers of elements before and after");
    } else if (have.isNumber() && want.isNumber() && want != 0 && modulo(have, want) != 0) {
        throw Misfit(
            fmt::format("{} elements cannot be divided into parts of {}", textOf(have), textOf(want)));
    } else {
        *rest = floorDiv(have, want);
    }
    if (!in.input(0).shape)
        in.unrankedInput = 0;
    giveSameElements(in, std::move(sizes));
}

void flatten(Application& in) {
    const std::int64_t given = in.integer("axis", 1);
    if (!in.input(0).shape) {
        in.unrankedInput = 0;
        return in.give(Sizes(2));
    }
    const std::span<const Size> sizes = in.shape(0);
    const std::size_t axis =
        given == std::ssize(sizes) ? sizes.size() : Application::axisOf(given, sizes.size());
    giveSameElements(in, {productOf(sizes.first(axis)), productOf(sizes.subspan(axis))});
}

void squeeze(Application& in) {
    const Integers axes = in.numbers(1, "axes");
    const std::vector<bool> isNamed = markAxes(axes, in.rank(0));
    Sizes sizes;
    for (std::size_t axis = 0; const Size& size : in.shape(0)) {
        if (axes.empty() && !size.isNumber() && !isAtLeast(size, 2)) {
            in.unknownBecause(fmt::format("it drops each axis of size 1, and {} may be 1", textOf(size)));
            return;
        }
        if (isNamed[axis++])
            in.same(size, 1, "the size of a squeezed axis and the size that it needs");
        else if (!axes.empty() || size != 1)
            sizes.push_back(size);
    }
    // An empty list squeezes all in ONNX Runtime, and nothing by the specification.
    if (axes.empty() && in.has(1) && sizes.size() != in.rank(0))
        in.unknownBecause("ONNX's specification and ONNX Runtime read an empty list of axes differently");
    else
        giveSameElements(in, std::move(sizes));
}

void unsqueeze(Application& in) {
    const Integers axes = in.numbers(1, "axes");
    const std::vector<bool> isNew = markAxes(axes, in.rank(0) + axes.size());
    if (std::cmp_not_equal(std::ranges::count(isNew, true), axes.size()))
        throw Misfit("it names an axis twice");
    Sizes sizes;
    sizes.reserve(isNew.size());
    for (auto next = in.shape(0).begin(); const bool added : isNew)
        sizes.push_back(added ? 1 : *next++);
    giveSameElements(in, std::move(sizes));
}

void transpose(Application& in) {
    Integers order = in.integers("perm");
    Integers all(in.input(0).shape || order.empty() ? in.rank(0) : order.size());
    std::iota(all.begin(), all.end(), 0);
    if (order.empty())
        order.assign(all.rbegin(), all.rend());
    Integers sorted = order;
    std::ranges::sort(sorted);
    if (sorted != all)
        throw Misfit(fmt::format("its attribute perm does not name each of {} axes once", all.size()));
    in.give(Sizes(order.size()));
    for (std::size_t axis = 0; axis < order.size(); ++axis)
        (*in.output().shape)[axis] = in.size(0, order[axis]);
    foldByMoving(in, [&](Integers& index) {
        const Integers before = index;
        for (std::size_t axis = 0; axis < order.size(); ++axis)
            index[static_cast<std::size_t>(order[axis])] = before[axis];
    });
}

void expand(Application& in) {
    Sizes wanted = in.list(1);
    for (Size& size : wanted)
        size = size.atLeast(0);
    in.give(in.broadcast(in.shape(0), wanted));
    foldByMoving(in, [](Integers& /*index*/) {});
}

void tile(Application& in) {
    if (in.opset < 6)
        return in.give(Sizes(in.rank(0)));
    Sizes sizes = in.list(1);
    if (sizes.size() != in.rank(0))
        throw Misfit(fmt::format("it has {} repeats for a tensor of rank {}", sizes.size(), in.rank(0)));
    std::ranges::transform(sizes, in.shape(0), sizes.begin(), std::multiplies());
    in.give(std::move(sizes));
    foldByMoving(in, [&](Integers& index) {
        for (std::size_t axis = 0; axis < index.size(); ++axis)
            index[axis] %= *in.shape(0)[axis].number();
    });
}

void depthToSpace(Application& in) {
    const Sizes& sizes = in.shape(0, 4);
    const Size block = in.positive("blocksize");
    in.give({sizes[0], floorDiv(sizes[1], block * block), sizes[2] * block, sizes[3] * block});
}

void spaceToDepth(Application& in) {
    const Sizes& sizes = in.shape(0, 4);
    const Size block = in.positive("blocksize");
    in.give({sizes[0], sizes[1] * block * block, floorDiv(sizes[2], block), floorDiv(sizes[3], block)});
}

void foldConcat(Application& in, std::size_t axis) {
    if (std::ranges::none_of(in.inputs, [](const Fact* input) { return hasElements(*input); }) ||
        !isSmall(in.output()))
        return;
    std::vector<ElementGrid> grids;
    for (std::size_t slot = 0; slot < in.inputs.size(); ++slot) {
        std::optional<ElementGrid> grid = ElementGrid::of(in, slot, true);
        if (!grid || grid->sizes().size() != in.output().shape->size())
            return;
        grids.push_back(std::move(*grid));
    }
    fold(in, in.output(), [&](Integers index) {
        auto grid = grids.begin();
        for (; index[axis] >= grid->sizes()[axis]; ++grid)
            index[axis] -= grid->sizes()[axis];
        return grid->at(index);
    });
}

void concat(Application& in) {
    for (std::size_t slot = 0; slot < in.inputs.size() && in.output().element == ElementType::Unknown; ++slot)
        in.output().element = in.input(slot).element;
    concatenate(in, 0, 1);
    if (in.output().shape)
        foldConcat(in, Application::axisOf(in.integer("axis", 1), in.output().shape->size()));
}

/// Whether some of the sizes beside the axis may have been taken from an input that a runtime passes over.
bool needsEmptyInputsToFit(const Application& in, std::size_t firstSlot, std::size_t stride,
                           const Sizes& joined, std::size_t axis) {
    bool allAgree = true;
    bool mayPassOver = false;
    for (std::size_t slot = firstSlot; slot < in.inputs.size(); slot += stride) {
        const std::optional<Sizes>& own = in.input(slot).shape;
        bool agrees = own && own->size() == joined.size();
        for (std::size_t other = 0; agrees && other < joined.size(); ++other)
            agrees = other == axis || (*own)[other] == joined[other];
        const bool isFilled = own && hasNoEmptyAxis(*own);
        if (agrees && isFilled)
            return false;
        allAgree = allAgree && agrees;
        mayPassOver = mayPassOver || (own && !isFilled);
    }
    return !allAgree && mayPassOver;
}

Sizes splitLengths(Application& in, const Size& whole) {
    const auto count = static_cast<std::int64_t>(in.node.outputs.size());
    const Integers older = in.integers("split");
    Sizes lengths = in.has(1) ? in.list(1) : Sizes(older.begin(), older.end());
    if (!lengths.empty()) {
        if (std::ssize(lengths) != count)
            throw Misfit(fmt::format("it has {} lengths for {} outputs", lengths.size(), count));
        in.same(whole, sumOf(lengths), "the size of the axis and the sum of the parts");
        return lengths;
    }
    const bool isEven = in.attribute("num_outputs") == nullptr;
    if (isEven && whole.isNumber() && modulo(whole, count) != 0)
        throw Misfit(fmt::format("the size {} cannot be split into {} equal parts", textOf(whole), count));
    if (!isEven && in.integer("num_outputs", count) != count) {
        in.unknownBecause("its attribute num_outputs is not the number of its outputs");
        return Sizes(in.node.outputs.size());
    }
    lengths.assign(in.node.outputs.size(), isEven ? floorDiv(whole, count) : ceilDiv(whole, count));
    if (!isEven && count > 0)
        lengths.back() = whole - lengths.front() * (count - 1);
    return lengths;
}

void split(Application& in) {
    const std::size_t axis = Application::axisOf(in.integer("axis", 0), in.rank(0));
    const std::optional<ElementGrid> grid = isSmall(in.input(0)) ? ElementGrid::of(in, 0) : std::nullopt;
    Size offset = 0;
    for (std::size_t slot = 0; const Size& length : splitLengths(in, in.shape(0)[axis])) {
        Fact& part = in.output(slot++);
        part.shape = in.shape(0);
        (*part.shape)[axis] = length;
        if (grid && offset.isNumber())
            fold(in, part, [&](Integers index) {
                index[axis] += *offset.number();
                return grid->at(index);
            });
        offset = offset + length;
    }
}

} // namespace

void concatenate(Application& in, std::size_t firstSlot, std::size_t stride) {
    std::optional<Sizes> sizes;
    Size length = 0;
    bool isEmptySoFar = true;
    const std::int64_t givenAxis =
        in.opset < 4 && in.node.domain().empty() ? in.integer("axis", 1) : in.integer("axis");
    for (std::size_t slot = firstSlot; slot < in.inputs.size(); slot += stride) {
        if (!in.input(slot).shape) {
            in.unrankedInput = in.unrankedInput.value_or(slot);
            length = {};
            continue;
        }
        // ONNX Runtime passes over the other sizes of an input without elements.
        const Sizes& own = in.shape(slot);
        const bool isEmpty = std::ranges::count(own, Size(0)) > 0;
        if (isEmpty && !isEmptySoFar && own.size() != sizes->size())
            continue;
        if (!sizes || (isEmptySoFar && !isEmpty))
            sizes = own;
        if (own.size() != sizes->size())
            throw Misfit(fmt::format("it joins tensors of rank {} and {}", sizes->size(), own.size()));
        const std::size_t axis = Application::axisOf(givenAxis, own.size());
        length = length + own[axis];
        for (std::size_t other = 0; other < own.size() && !isEmpty; ++other) {
            if (other != axis)
                (*sizes)[other] =
                    in.same((*sizes)[other], own[other], "the sizes beside the axis that it joins");
        }
        isEmptySoFar = isEmptySoFar && isEmpty;
    }
    if (sizes) {
        const std::size_t axis = Application::axisOf(givenAxis, sizes->size());
        (*sizes)[axis] = length;
        if (needsEmptyInputsToFit(in, firstSlot, stride, *sizes, axis))
            in.ledger.assume(
                "The tensors that a Concat joins agree in their other sizes even if one is empty.");
    }
    in.output().shape = std::move(sizes);
}

std::vector<ShapeRule> reshapingRules() {
    return {
        {"Identity MemcpyFromHost MemcpyToHost",
         [](Application& in) { in.output() = in.input(0); },
         {0},
         false},
        {"Reshape", reshape, {0}, false},
        {"Flatten", flatten, {0}, false},
        {"Transpose", transpose, {0}, false},
        {"Concat", concat, {0}, false},
        {"Squeeze", squeeze},
        {"Unsqueeze", unsqueeze},
        {"Expand", expand},
        {"Tile", tile},
        {"Split", split},
        {"DepthToSpace", depthToSpace},
        {"SpaceToDepth", spaceToDepth},
    };
}

} // namespace opscope
