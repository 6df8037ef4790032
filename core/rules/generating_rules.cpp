#include "core/graph/encoding.h"
#include "core/rules/folding.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// Only one that takes its value from a call comes here; the model has the others' tensors.
void constant(Application& in) {
    const Attribute* value =
        in.node.attributes.empty() ? nullptr : in.attribute(in.node.attributes.front().name);
    if (value == nullptr)
        return;
    if (const auto* tensors = std::get_if<Attribute::Tensors>(&value->data)) {
        in.output() = factOf(*tensors->front());
        return;
    }
    const auto* scalars = std::get_if<std::vector<Scalar>>(&value->data);
    if (scalars == nullptr || (scalars->empty() && !value->isList))
        return;
    const std::string& kind = in.node.attributes.front().name;
    in.output().element = kind.starts_with("value_float")
                              ? ElementType::Float32
                              : (kind.starts_with("value_int") ? ElementType::Int64 : ElementType::String);
    in.give(value->isList ? Sizes{std::ssize(*scalars)} : Sizes());
    fold(in, in.output(), [&](const Integers& index) {
        const Scalar& scalar = scalars->at(index.empty() ? 0 : static_cast<std::size_t>(index[0]));
        if (const auto* integer = std::get_if<std::int64_t>(&scalar))
            return Element{*integer};
        return std::holds_alternative<double>(scalar) ? Element{.real = asReal(scalar)} : Element();
    });
}

void shapeOf(Application& in) {
    in.output().isFromData = false;
    in.give(Sizes(1));
    const std::span<const Size> sizes = in.shape(0);
    const auto bounded = [&](std::int64_t index) {
        return std::clamp<std::int64_t>(index < 0 ? index + std::ssize(sizes) : index, 0, std::ssize(sizes));
    };
    const std::int64_t first = bounded(in.integer("start", 0));
    in.give({std::max<std::int64_t>(bounded(in.integer("end", std::ssize(sizes))) - first, 0)});
    fold(in, in.output(),
         [&](const Integers& index) { return Element{sizes[static_cast<std::size_t>(first + index[0])]}; });
}

void countElements(Application& in) {
    in.output().isFromData = false;
    in.give({});
    fold(in, in.output(), [&](const Integers& /*index*/) { return Element{productOf(in.shape(0))}; });
}

void constantOfShape(Application& in) {
    const Attribute* value = in.attribute("value");
    const auto* tensors = value != nullptr ? std::get_if<Attribute::Tensors>(&value->data) : nullptr;
    Fact filler = tensors != nullptr ? factOf(*tensors->front()) : Fact{.element = ElementType::Float32};
    in.output().element = filler.element;
    in.give(in.list(0));
    if (!isSmall(in.output()))
        return;
    const Elements* given = filler.readElements();
    Element element = given != nullptr && !given->empty()
                          ? given->front()
                          : (tensors == nullptr ? Element{.real = 0} : Element());
    fold(in, in.output(), [&](const Integers& /*index*/) { return element; });
}

Element onlyElement(Application& in, std::size_t slot) {
    in.scalar(slot);
    const Elements* elements = in.input(slot).readElements();
    return elements != nullptr && elements->size() == 1 ? elements->front() : Element();
}

Size lengthOfRange(Application& in, const Element& start, const Element& limit, const Element& step) {
    if (step.real == 0.0 || step.whole == 0)
        throw Misfit("it has a step of zero");
    const ElementType type = in.input(0).element;
    if (!isFloating(type))
        return maximum(ceilDiv(limit.whole - start.whole, step.whole), 0);
    // Runtimes differ in the precision of the subtraction and of the division.
    const auto stepsIn = [&](ElementType spanPrecision, ElementType precision) {
        const Element span = compute(Binary::Subtract, limit, start, spanPrecision);
        return maximum(
            compute(Unary::Ceiling, compute(Binary::Divide, span, step, precision), precision).asSize(), 0);
    };
    const Size byRuntime = stepsIn(type, ElementType::Float64);
    const Size count = in.agreed(stepsIn(type, type), byRuntime);
    return count.known() ? in.agreed(stepsIn(ElementType::Float64, ElementType::Float64), count) : count;
}

void random(Application& in) {
    in.output().element = in.elementAttribute("dtype", ElementType::Float32);
    in.output().isFromData = true;
    const Integers sizes = in.integers("shape");
    in.give({sizes.begin(), sizes.end()});
}

void multinomial(Application& in) {
    in.output().element = in.elementAttribute("dtype", ElementType::Int32);
    in.output().isFromData = true;
    in.give({in.shape(0, 2)[0], in.integer("sample_size", 1)});
}

void taper(Application& in) {
    in.output().element = in.elementAttribute("output_datatype", ElementType::Float32);
    in.give({in.scalar(0)});
}

void melWeights(Application& in) {
    in.output().element = in.elementAttribute("output_datatype", ElementType::Float32);
    in.give({floorDiv(in.scalar(1), 2) + 1, in.scalar(0)});
}

void affineGrid(Application& in) {
    Sizes sizes = in.list(1);
    if (sizes.size() != 4 && sizes.size() != 5)
        throw Misfit("its input size must hold 4 or 5 numbers");
    sizes.erase(sizes.begin() + 1);
    sizes.emplace_back(std::ssize(sizes) - 1);
    in.give(std::move(sizes));
}

} // namespace

void makeRange(Application& in) {
    const ElementType type = in.input(0).element;
    const Element start = onlyElement(in, 0);
    const Element step = in.has(2) ? onlyElement(in, 2) : castElement({1}, ElementType::Int64, type);
    in.give({lengthOfRange(in, start, onlyElement(in, 1), step)});
    if (isFloating(type) || !start.known() || !step.known())
        return;
    in.output().ramp = std::make_shared<const Fact::Ramp>(Fact::Ramp{start.whole, step.whole});
    fold(in, in.output(),
         [&](const Integers& index) { return Element{start.whole + step.whole * index[0]}; });
}

std::vector<ShapeRule> generatingRules() {
    using enum ElementType;
    return {
        {"Constant", constant, {Unknown}, false},
        {"Shape", shapeOf, {Int64}, false},
        {"Size", countElements, {Int64}, false},
        {"ConstantOfShape", constantOfShape, {Unknown}, false},
        {"Range", makeRange, {0}, false},
        {"RandomNormal RandomUniform", random, {Unknown}, false},
        {"Multinomial", multinomial, {Unknown}, false},
        {"BlackmanWindow HammingWindow HannWindow", taper, {Unknown}, false},
        {"MelWeightMatrix", melWeights, {Unknown}, false},
        {"AffineGrid", affineGrid, {0}, false},
    };
}

} // namespace opscope
