#include "core/rules/element.h"

#include "core/graph/encoding.h"

#include <cmath>

namespace opscope {
namespace {

using enum ElementType;

Element realOf(double number, ElementType type) {
    if (type != Float32 && type != Float64)
        return {};
    return {.real = type == Float32 && std::abs(number) < 3e38 ? static_cast<float>(number) : number};
}

/// Unknown where the type would wrap around. Sizes are taken to fit 32 bits.
Element integerOf(const Size& size, ElementType type) {
    if (type == Int64 || !size.known())
        return {size};
    if (!size.isNumber())
        return {type == Int32 || type == Bool || (type == UInt64 && isAtLeast(size, 0)) ? size : Size()};
    const Scalar number = *size.number();
    return {encodeTensor(type, {}, {&number, 1}) ? size : Size()};
}

Size isZero(const Size& size) {
    return isAtLeast(size, 1) || isAtLeast(-1, size) ? 0 : 1 - minimum(maximum(size, -size), 1);
}

Size truncatedDiv(const Size& dividend, const Size& divisor) {
    if (!isAtLeast(divisor, 0))
        return isAtLeast(0, divisor) ? -truncatedDiv(dividend, -divisor) : Size();
    return floorDiv(maximum(dividend, 0), divisor) - floorDiv(maximum(-dividend, 0), divisor);
}

Size powerOf(const Size& base, const Size& exponent) {
    // The terms of an expression multiply with each factor.
    const std::int64_t highest = base.isNumber() ? 64 : (base.length() < 40 ? 4 : 2);
    const std::int64_t times = exponent.number().value_or(-1);
    return times < 0 || times > highest ? Size() : productOf(Sizes(static_cast<std::size_t>(times), base));
}

Size isLess(const Size& left, const Size& right) {
    return isAtLeast(left, right) ? 0 : (left.isNumber() && right.isNumber() ? 1 : isNegative(left - right));
}

Size computeWhole(Binary operation, const Size& left, const Size& right) {
    using enum Binary;
    switch (operation) {
    case Add: return left + right;
    case Subtract: return left - right;
    case And:
    case Multiply: return left * right;
    case Divide: return truncatedDiv(left, right);
    case FloorModulo: return modulo(left, right);
    case TruncatedModulo:
        return isAtLeast(left, 0) && isAtLeast(right, 0) ? modulo(left, right)
                                                         : left - right * truncatedDiv(left, right);
    case Power: return powerOf(left, right);
    case Minimum: return minimum(left, right);
    case Or:
    case Maximum: return maximum(left, right);
    case Equal: return isZero(left - right);
    case Xor: return 1 - isZero(left - right);
    case Less: return isLess(left, right);
    case Greater: return isLess(right, left);
    case LessOrEqual: return 1 - isLess(right, left);
    case GreaterOrEqual: return 1 - isLess(left, right);
    }
    return {};
}

Element computeReal(Binary operation, double left, double right, ElementType type) {
    using enum Binary;
    const auto truth = [](bool holds) { return Element{holds ? 1 : 0}; };
    switch (operation) {
    case Add: return realOf(left + right, type);
    case Subtract: return realOf(left - right, type);
    case Multiply: return realOf(left * right, type);
    case Divide: return realOf(left / right, type);
    case TruncatedModulo: return realOf(std::fmod(left, right), type);
    case Power: return realOf(std::pow(left, right), type);
    case Minimum: return realOf(std::min(left, right), type);
    case Maximum: return realOf(std::max(left, right), type);
    case Equal: return truth(left == right);
    case Less: return truth(left < right);
    case Greater: return truth(left > right);
    case LessOrEqual: return truth(left <= right);
    case GreaterOrEqual: return truth(left >= right);
    default: return {};
    }
}

bool isPowerOfTwo(const Size& size) {
    return size.number() > 0 && std::has_single_bit(static_cast<std::uint64_t>(*size.number()));
}

bool scalesExactly(const Element& factor) {
    return isPowerOfTwo(factor.whole) && isPowerOfTwo(factor.divisor);
}

/// Unknown if the divisor may be zero, since a division of floats succeeds even then.
Element fractionOf(const Size& dividend, const Size& divisor, bool wasRounded) {
    if (!isAtLeast(divisor, 1))
        return isAtLeast(-1, divisor) ? fractionOf(-dividend, -divisor, wasRounded) : Element();
    if (const std::optional<Size> quotient = exactQuotient(dividend, divisor); quotient && !wasRounded)
        return {*quotient};
    return {dividend, divisor, {}, wasRounded || !isPowerOfTwo(divisor)};
}

/// What is rounded may only be moved by a whole number, or scaled by a power of two.
Element computeFraction(Binary operation, const Element& left, const Element& right) {
    using enum Binary;
    // What is unknown may be infinite, and then not even its product with zero is a number.
    if (!left.known() || !right.known())
        return {};
    const bool isRounded = left.isRounded || right.isRounded;
    const Size one = left.whole * right.divisor;
    const Size other = right.whole * left.divisor;
    const Size both = left.divisor * right.divisor;
    if ((operation == Add || operation == Subtract) &&
        (!isRounded || left.divisor == 1 || right.divisor == 1))
        return fractionOf(computeWhole(operation, one, other), both, isRounded);
    if (operation == Multiply && (!isRounded || scalesExactly(left) || scalesExactly(right)))
        return fractionOf(left.whole * right.whole, both, isRounded);
    if (operation == Divide && (!isRounded || scalesExactly(right)))
        return fractionOf(one, other, isRounded);
    if (isRounded)
        return {};
    if (operation == Minimum || operation == Maximum || operation == TruncatedModulo)
        return fractionOf(computeWhole(operation, one, other), both, false);
    return {operation >= Equal || both == 1 ? computeWhole(operation, one, other) : Size()};
}

Element computeReal(Unary operation, double operand, ElementType type) {
    using enum Unary;
    switch (operation) {
    case Negate: return realOf(-operand, type);
    case Absolute: return realOf(std::abs(operand), type);
    case Sign: return realOf(operand > 0 ? 1 : (operand < 0 ? -1 : operand), type);
    case Floor: return realOf(std::floor(operand), type);
    case Ceiling: return realOf(std::ceil(operand), type);
    case Round: return realOf(std::nearbyint(operand), type);
    case Reciprocal: return realOf(1 / operand, type);
    case SquareRoot: return realOf(std::sqrt(operand), type);
    default: return {};
    }
}

Element computeFraction(Unary operation, const Element& operand) {
    using enum Unary;
    const auto& [whole, divisor, real, isRounded] = operand;
    switch (operation) {
    case Negate: return {-whole, divisor, {}, isRounded};
    case Absolute: return {maximum(whole, -whole), divisor, {}, isRounded};
    case Not: return {1 - whole};
    case Sign: return {minimum(maximum(whole, -1), 1)};
    case Floor: return {floorDiv(whole, divisor)};
    case Ceiling: return {ceilDiv(whole, divisor)};
    case Round: return {operand.asSize()};
    case Reciprocal: return isRounded ? Element() : fractionOf(divisor, whole, false);
    default: return {};
    }
}

Element convertElement(const Element& element, ElementType from, ElementType to) {
    if (isFloating(to) && (element.real || element.whole.isNumber()) && element.divisor == 1)
        return realOf(element.real.value_or(static_cast<double>(element.whole.number().value_or(0))), to);
    if (isFloating(to))
        return to == Float32 || to == Float64 ? element : Element();
    if (to == Bool)
        return {element.real ? Size(*element.real != 0 ? 1 : 0)
                             : (from == Bool ? element.whole : 1 - isZero(element.whole))};
    if (element.real)
        return integerOf(Element{.real = std::trunc(*element.real)}.asSize(), to);
    return integerOf(element.divisor == 1 ? element.whole : truncatedDiv(element.whole, element.divisor), to);
}

Element madeFrom(Element element, std::uint64_t sources) {
    element.whole = element.whole.withSources(sources);
    return element;
}

} // namespace

Size isNegative(const Size& size) {
    return minimum(maximum(-size, 0), 1);
}

Size Element::asSize() const {
    if (!real)
        return divisor == 1 ? whole : Size().alsoFrom(whole);
    const bool isWhole = *real == std::trunc(*real) && std::abs(*real) < 0x1p63;
    return (isWhole ? Size(static_cast<std::int64_t>(*real)) : Size()).alsoFrom(whole);
}

Element Element::asFraction() const {
    constexpr std::int64_t finest = 256;
    if (!real)
        return *this;
    for (std::int64_t below = 1; below <= finest; below *= 2) {
        if (const Size above = Element{whole, 1, *real * static_cast<double>(below)}.asSize(); above.known())
            return {above, below};
    }
    return {Size().alsoFrom(whole)};
}

Element compute(Binary operation, const Element& left, const Element& right, ElementType type) {
    Element result;
    if (left.real && right.real)
        result = computeReal(operation, *left.real, *right.real, type);
    else if (isFloating(type))
        result = computeFraction(operation, left.asFraction(), right.asFraction());
    else
        result = integerOf(computeWhole(operation, left.asSize(), right.asSize()), type);
    return madeFrom(result, left.whole.sources() | right.whole.sources());
}

Element compute(Unary operation, const Element& operand, ElementType type) {
    const Element result =
        operand.real ? computeReal(operation, *operand.real, type) : computeFraction(operation, operand);
    return madeFrom(isFloating(type) ? result : integerOf(result.asSize(), type), operand.whole.sources());
}

Element castElement(const Element& element, ElementType from, ElementType to) {
    return from == to ? element : madeFrom(convertElement(element, from, to), element.whole.sources());
}

Element chooseElement(const Element& condition, const Element& ifTrue, const Element& ifFalse) {
    const Size& holds = condition.whole;
    if (holds.isNumber())
        return holds == 0 ? ifFalse : ifTrue;
    const Size one = ifTrue.asSize();
    const Size other = ifFalse.asSize();
    Size chosen = holds * one + (1 - holds) * other;
    if (holds == isLess(one, other) || holds == 1 - isLess(other, one))
        chosen = minimum(one, other);
    else if (holds == isLess(other, one) || holds == 1 - isLess(one, other))
        chosen = maximum(one, other);
    else if (holds == isZero(one - other))
        chosen = other;
    return {holds.known() || one == other ? chosen.alsoFrom(holds) : holds};
}

} // namespace opscope
