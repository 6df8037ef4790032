#include "core/graph/encoding.h"
#include "core/rules/folding.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>

namespace opscope {
namespace {

/// On a tensor without elements, ONNX Runtime ignores noop_with_empty_axes and the axes below zero.
void requireElements(Application& in) {
    const std::optional<Sizes>& sizes = in.input(0).shape;
    if (sizes && std::ranges::count(*sizes, Size(0)) > 0) {
        in.unknownBecause("ONNX's specification and ONNX Runtime reduce different axes of an empty tensor");
        throw Undecided();
    }
    if (sizes && !hasNoEmptyAxis(*sizes))
        in.ledger.assume(
            "No tensor is empty that is reduced along an axis counted from the end, or along none.");
}

/// False if it does not know which axes it reduces.
bool reduceGivenAxes(Application& in) {
    const std::optional<Integers> axes = in.numbersIfKnown(1, "axes");
    if (axes && axes->empty() && in.integer("noop_with_empty_axes", 0) != 0) {
        requireElements(in);
        keepShape(in);
    } else if (axes) {
        reduceAxes(in, *axes);
        return true;
    } else if (in.integer("keepdims", 1) != 0) {
        Sizes sizes = in.shape(0);
        std::ranges::replace_if(sizes, [](const Size& size) { return size != 1; }, Size());
        in.give(std::move(sizes));
    }
    return false;
}

/// Only a reduction to one element is followed, which is what exporters do with sizes.
template <Binary Which>
void reduceAndFold(Application& in) {
    Fact& operand = in.input(0);
    if (!reduceGivenAxes(in) || (!hasElements(operand) && !operand.ramp) ||
        productOf(*in.output().shape) != 1)
        return;
    Elements elements = operand.readElements() != nullptr ? *operand.elements : Elements();
    if (const Size count = productOf(in.shape(0));
        elements.empty() && operand.ramp && isAtLeast(count, 1) && Which >= Binary::Minimum)
        elements = {{operand.ramp->first}, {operand.ramp->first + operand.ramp->step * (count - 1)}};
    // A sum of floats depends on the order in which a runtime takes them.
    if (elements.empty() || (isFloating(operand.element) && Which < Binary::Minimum && elements.size() > 2))
        return;
    Element result = elements.front();
    for (const Element& element : std::span(elements).subspan(1))
        result = compute(Which, result, element, operand.element);
    fold(in, in.output(), [&](const Integers& /*index*/) { return result; });
}

void determinant(Application& in) {
    in.same(in.size(0, -2), in.size(0, -1), "the numbers of rows and columns");
    in.give({in.shape(0).begin(), in.shape(0).end() - 2});
}

void loss(Application& in) {
    in.output(1).shape = in.input(0).shape;
    in.give(in.text("reduction", "mean") == "none" ? in.shape(1) : Sizes());
}

} // namespace

void reduceAxes(Application& in, const Integers& axes) {
    const bool keeps = in.integer("keepdims", 1) != 0;
    if (axes.empty() && !keeps)
        return in.give({});
    std::vector<bool> isReduced(in.rank(0), axes.empty());
    for (const std::int64_t axis : axes)
        isReduced[Application::axisOf(axis, isReduced.size())] = true;
    if (std::ranges::any_of(axes, [](std::int64_t axis) { return axis < 0; }))
        requireElements(in);
    Sizes sizes;
    for (std::size_t axis = 0; axis < isReduced.size(); ++axis) {
        if (!isReduced[axis] || keeps)
            sizes.push_back(isReduced[axis] ? 1 : in.shape(0)[axis]);
    }
    in.give(std::move(sizes));
}

std::vector<ShapeRule> reducingRules() {
    return {
        {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSumSquare",
         [](Application& in) { reduceGivenAxes(in); },
         {0},
         false},
        {"ReduceSum", reduceAndFold<Binary::Add>, {0}, false},
        {"ReduceProd", reduceAndFold<Binary::Multiply>, {0}, false},
        {"ReduceMin", reduceAndFold<Binary::Minimum>, {0}, false},
        {"ReduceMax", reduceAndFold<Binary::Maximum>, {0}, false},
        {"ArgMax ArgMin",
         [](Application& in) { reduceAxes(in, {in.integer("axis", 0)}); },
         {ElementType::Int64}},
        {"Det", determinant},
        {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", loss, {0}, false},
    };
}

} // namespace opscope
