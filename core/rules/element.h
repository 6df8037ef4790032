#pragma once

#include "core/algebra/size.h"
#include "core/graph/element_type.h"

namespace opscope {

/// One element of a tensor that is small enough to be about shapes. It may be unknown.
struct Element {
    /// An integer, or a Boolean as 0 or 1. For a float that depends on symbols, the dividend of a fraction.
    /// It carries the element's sources in any case.
    Size whole;
    Size divisor = 1;
    /// A float that depends on no symbol.
    std::optional<double> real;
    /// The float may be the fraction rounded. Its floor is still right, but not that of a multiple.
    bool isRounded = false;

    bool known() const { return real || (whole.known() && divisor.known()); }
    /// Its value, if that is a whole number.
    Size asSize() const;
    /// The same as a fraction. A float that is no short binary fraction gives an unknown one, since the
    /// rounding of its products cannot be followed.
    Element asFraction() const;
};

using Elements = std::vector<Element>;

enum class Binary : std::uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorModulo,
    TruncatedModulo,
    Power,
    Minimum,
    Maximum,
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
    Xor,
};
enum class Unary : std::uint8_t {
    Negate,
    Absolute,
    Sign,
    Not,
    Floor,
    Ceiling,
    Round,
    Reciprocal,
    SquareRoot
};

/// These compute what a runtime does on operands of `type`, or give an unknown element.
Element compute(Binary operation, const Element& left, const Element& right, ElementType type);
Element compute(Unary operation, const Element& operand, ElementType type);
Element castElement(const Element& element, ElementType from, ElementType to);
Element chooseElement(const Element& condition, const Element& ifTrue, const Element& ifFalse);

/// 1 if the size is below zero, else 0.
Size isNegative(const Size& size);

} // namespace opscope
