#include "core/graph/encoding.h"
#include "core/rules/folding.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace opscope {
namespace {

/// Its inputs from `first` on have one element type, so any of them tells it.
ElementType sharedElementType(Application& in, std::size_t first) {
    ElementType shared = ElementType::Unknown;
    for (std::size_t slot = first; slot < in.inputs.size(); ++slot) {
        const ElementType own = in.input(slot).element;
        if (shared != ElementType::Unknown && own != ElementType::Unknown && own != shared)
            throw Misfit(fmt::format("its inputs must have one element type, and have {} and {}",
                                     elementTypeName(shared), elementTypeName(own)));
        shared = own == ElementType::Unknown ? shared : own;
    }
    return shared;
}

void broadcastAll(Application& in) {
    // Before opset 7 only the second input was broadcast, along an axis that an attribute names.
    if (in.opset < 7)
        return keepShape(in);
    std::vector<std::size_t> slots(std::max<std::size_t>(in.inputs.size(), 1));
    std::iota(slots.begin(), slots.end(), 0);
    broadcastInputs(in, slots);
}

void combineOnly(Application& in) {
    in.output().element = sharedElementType(in, 0);
    broadcastAll(in);
}

/// A ramp plus or minus one number is a ramp.
void shiftRamp(Application& in, Binary operation) {
    for (const std::size_t slot : {0U, 1U}) {
        const std::shared_ptr<const Fact::Ramp>& ramp = in.input(slot).ramp;
        const Elements* shift = ramp ? in.input(1 - slot).readElements() : nullptr;
        if (shift != nullptr && shift->size() == 1 && (slot == 0 || operation == Binary::Add))
            in.output().ramp = std::make_shared<const Fact::Ramp>(Fact::Ramp{
                compute(operation, {ramp->first}, shift->front(), in.output().element).whole, ramp->step});
    }
}

void foldBinary(Application& in, Binary operation, ElementType type) {
    if (in.inputs.size() == 2 && in.opset >= 7 && (operation == Binary::Add || operation == Binary::Subtract))
        shiftRamp(in, operation);
    constexpr std::size_t mostOperands = 16;
    if (in.opset < 7 || in.inputs.size() > mostOperands ||
        !std::ranges::all_of(in.inputs, [](const Fact* input) { return hasElements(*input); }) ||
        !isSmall(in.output()))
        return;
    std::vector<ElementGrid> grids;
    for (std::size_t slot = 0; slot < in.inputs.size(); ++slot)
        grids.push_back(ElementGrid::of(in, slot, true).value_or(ElementGrid()));
    fold(in, in.output(), [&](const Integers& index) {
        Element result = grids.front().at(index);
        for (const ElementGrid& grid : std::span(grids).subspan(1))
            result = compute(operation, result, grid.at(index), type);
        return result;
    });
}

template <Binary Which>
void arithmetic(Application& in) {
    combineOnly(in);
    foldBinary(in, Which, in.output().element);
}

template <Binary Which>
void comparison(Application& in) {
    const ElementType type = sharedElementType(in, 0);
    broadcastAll(in);
    foldBinary(in, Which, type);
}

void remainder(Application& in) {
    combineOnly(in);
    foldBinary(in, in.integer("fmod", 0) != 0 ? Binary::TruncatedModulo : Binary::FloorModulo,
               in.output().element);
}

void power(Application& in) {
    broadcastAll(in);
    foldBinary(in, Binary::Power, in.output().element);
}

void mapElements(Application& in, const std::function<Element(const Element&)>& change) {
    keepShape(in);
    if (const auto grid =
            hasElements(in.input(0)) && isSmall(in.output()) ? ElementGrid::of(in, 0) : std::nullopt)
        fold(in, in.output(), [&](const Integers& index) { return change(grid->at(index)); });
}

template <Unary Which>
void unary(Application& in) {
    mapElements(in, [&](const Element& element) { return compute(Which, element, in.input(0).element); });
}

void castTo(Application& in, ElementType to) {
    const ElementType from = in.input(0).element;
    in.output().element = to;
    if (from == to) {
        keepShape(in);
        in.output().takeElementsOf(in.input(0));
        return;
    }
    mapElements(in, [&](const Element& element) {
        const Element cast = castElement(element, from, to);
        if (cast.whole.isExpression() && to == ElementType::Int32)
            in.ledger.assume("Sizes that are cast to int32 fit in it.");
        else if (cast.whole.isExpression() && isFloating(from) && !isFloating(to))
            in.ledger.assume("Sizes that are computed in floating point are small enough to be exact in it.");
        return cast;
    });
}

void clip(Application& in) {
    mapElements(in, [&](Element element) {
        for (const auto& [slot, operation] : {std::pair(1U, Binary::Maximum), {2U, Binary::Minimum}}) {
            const Elements* bound = in.has(slot) ? in.input(slot).readElements() : nullptr;
            if (in.has(slot) || in.opset < 11)
                element = compute(operation, element,
                                  bound != nullptr && !bound->empty() ? bound->front() : Element(),
                                  in.output().element);
        }
        return element;
    });
}

void rectify(Application& in) {
    const ElementType type = in.output().element;
    mapElements(in, [&](const Element& element) {
        return compute(Binary::Maximum, element, castElement({0}, ElementType::Int64, type), type);
    });
}

void where(Application& in) {
    in.output().element = sharedElementType(in, 1);
    broadcastInputs(in, std::array<std::size_t, 3>{0, 1, 2});
    if (!hasElements(in.input(0)) || !isSmall(in.output()))
        return;
    const auto gridAt = [&](std::size_t slot) {
        return ElementGrid::of(in, slot, true).value_or(ElementGrid());
    };
    const std::array grids{gridAt(0), gridAt(1), gridAt(2)};
    fold(in, in.output(), [&](const Integers& index) {
        return chooseElement(grids[0].at(index), grids[1].at(index), grids[2].at(index));
    });
}

void dropOut(Application& in) {
    if (in.opset < 10)
        in.output(1).element = in.input(0).element;
    in.output().isFromData = true;
    keepShapeWithMask(in);
}

void randomLike(Application& in) {
    in.output().element = in.elementAttribute("dtype", in.input(0).element);
    in.output().isFromData = true;
    keepShape(in);
}

void normalizeBatch(Application& in) {
    keepShape(in);
    if (in.input(0).shape && in.rank(0) > 1 && in.input(1).shape && in.rank(1) == 1)
        (*in.output().shape)[1] =
            in.same(in.size(0, 1), in.size(1, 0), "the numbers of channels and of scales");
    for (std::size_t slot = 1; slot < in.outputs.size(); ++slot)
        in.output(slot).shape = in.input(3).shape;
}

/// The further outputs are statistics, one for each group of elements that is normalized.
void normalizeLayer(Application& in) {
    keepShape(in);
    for (std::size_t slot = 1; slot < in.outputs.size(); ++slot)
        in.output(slot).element = in.elementAttribute("stash_type", ElementType::Float32);
    Sizes statistics = in.shape(0);
    const auto first =
        static_cast<std::ptrdiff_t>(Application::axisOf(in.integer("axis", -1), statistics.size()));
    if (in.input(1).shape)
        in.broadcast(statistics, in.shape(1));
    std::fill(statistics.begin() + first, statistics.end(), 1);
    for (std::size_t slot = 1; slot < in.outputs.size(); ++slot)
        in.output(slot).shape = statistics;
}

void normalizeAlongAxis(Application& in) {
    keepShape(in);
    if (in.attribute("axis") != nullptr && in.opset >= 11)
        in.size(0, in.integer("axis"));
}

void dequantize(Application& in) {
    in.output().element =
        in.elementAttribute("output_dtype", in.opset < 19 ? ElementType::Float32 : in.input(1).element);
    keepShape(in);
}

void quantizeDynamically(Application& in) {
    keepShape(in);
    in.output(1).shape = in.output(2).shape = Sizes();
}

} // namespace

void keepShape(Application& in) {
    in.output().shape = in.input(0).shape;
    if (!in.output().shape)
        in.unrankedInput = 0;
}

void keepShapeWithMask(Application& in) {
    keepShape(in);
    in.output(1).shape = in.output().shape;
}

void broadcastInputs(Application& in, std::span<const std::size_t> slots) {
    Sizes sizes;
    for (const std::size_t slot : slots) {
        // Behind an unknown operator this is the rule and not the exception, so nothing is thrown.
        if (!in.input(slot).shape) {
            in.unrankedInput = slot;
            return;
        }
        sizes = in.broadcast(sizes, in.shape(slot));
    }
    in.give(std::move(sizes));
}

void quantize(Application& in) {
    in.output().element =
        in.has(2) ? in.input(2).element : in.elementAttribute("output_dtype", ElementType::UInt8);
    keepShape(in);
}

std::vector<ShapeRule> elementwiseRules() {
    using enum ElementType;
    std::vector<ShapeRule> rules{
        {"Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Cos Cosh CumProd CumSum Elu Erf Exp Gelu "
         "GroupNormalization "
         "HardSigmoid HardSwish InstanceNormalization LRN LeakyRelu Log LpNormalization "
         "MeanVarianceNormalization Mish "
         "ReverseSequence RotaryEmbedding Scatter ScatterElements ScatterND Selu Shrink Sigmoid Sin "
         "Sinh Softplus Softsign "
         "Swish Tan Tanh TensorScatter ThresholdedRelu Trilu",
         keepShape},
        {"Hardmax LogSoftmax Softmax", normalizeAlongAxis},
        {"IsInf IsNaN RegexFullMatch", keepShape, {Bool}},
        {"Neg", unary<Unary::Negate>},
        {"Abs", unary<Unary::Absolute>},
        {"Sign", unary<Unary::Sign>},
        {"Not", unary<Unary::Not>, {Bool}},
        {"Floor", unary<Unary::Floor>},
        {"Ceil", unary<Unary::Ceiling>},
        {"Round", unary<Unary::Round>},
        {"Reciprocal", unary<Unary::Reciprocal>},
        {"Sqrt", unary<Unary::SquareRoot>},
        {"Relu", rectify},
        // ONNX Runtime broadcasts the input against the slope too.
        {"PRelu", broadcastAll},
        {"Clip", clip},
        {"Cast", [](Application& in) { castTo(in, in.elementAttribute("to", Unknown)); }, {Unknown}},
        {"CastLike", [](Application& in) { castTo(in, in.input(1).element); }},
        {"Add Sum", arithmetic<Binary::Add>},
        {"Sub", arithmetic<Binary::Subtract>},
        {"Mul", arithmetic<Binary::Multiply>},
        {"Div", arithmetic<Binary::Divide>},
        {"Min", arithmetic<Binary::Minimum>},
        {"Max", arithmetic<Binary::Maximum>},
        {"Mod", remainder},
        {"Pow", power},
        {"BitShift BitwiseAnd BitwiseOr BitwiseXor Mean StringConcat", combineOnly},
        {"Equal", comparison<Binary::Equal>, {Bool}},
        {"Less", comparison<Binary::Less>, {Bool}},
        {"LessOrEqual", comparison<Binary::LessOrEqual>, {Bool}},
        {"Greater", comparison<Binary::Greater>, {Bool}},
        {"GreaterOrEqual", comparison<Binary::GreaterOrEqual>, {Bool}},
        {"And", comparison<Binary::And>, {Bool}},
        {"Or", comparison<Binary::Or>, {Bool}},
        {"Xor", comparison<Binary::Xor>, {Bool}},
        {"Where", where},
        {"Dropout", dropOut, {0, Bool}},
        {"Bernoulli EyeLike RandomNormalLike RandomUniformLike", randomLike, {Unknown}},
        {"BatchNormalization", normalizeBatch, {0, 3}},
        {"LayerNormalization", normalizeLayer},
        {"RMSNormalization SimplifiedLayerNormalization", normalizeLayer, {1}},
        {"QuantizeLinear", quantize, {Unknown}},
        {"DequantizeLinear", dequantize, {Unknown}},
        {"DynamicQuantizeLinear", quantizeDynamically, {UInt8, Float32, UInt8}},
    };
    for (ShapeRule& rule : rules)
        rule.needsRank = false;
    return rules;
}

} // namespace opscope
