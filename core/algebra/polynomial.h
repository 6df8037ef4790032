#pragma once

#include "core/algebra/size.h"

#include <limits>

namespace opscope {

/// Either end may be infinite.
struct Interval {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
};

/// What the terms of a polynomial are products of.
struct Atom {
    enum class Kind : std::uint8_t { Symbol, Quotient, Minimum, Maximum };

    Kind kind = Kind::Symbol;
    /// With the kind, it orders atoms and tells them apart.
    std::string text;
    Sizes operands;
    /// One more than the highest index of a symbol in it.
    std::uint32_t symbolEnd = 0;
    Interval bounds;
};

using AtomPtr = std::shared_ptr<const Atom>;

struct Term {
    std::int64_t factor = 0;
    /// In order, and repeated for a power. The constant term has none.
    std::vector<AtomPtr> atoms;
};

using Terms = std::vector<Term>;

/// The inside of a Size that is an expression.
struct Polynomial {
    /// Higher degrees first. None is zero, and no two have the same atoms.
    Terms terms;
    Interval bounds;
    std::uint32_t symbolEnd = 0;
    std::size_t length = 0;
};

std::strong_ordering compareAtoms(const Atom& left, const Atom& right);
/// By their atoms alone.
std::strong_ordering compareTerms(const Term& left, const Term& right);
bool atomComesFirst(const AtomPtr& left, const AtomPtr& right);

/// Of a size that is known.
Terms termsOf(const Size& size);
Interval boundsOf(const Size& size);
/// Sorts and gathers the terms. `bounds` are what the caller knows besides.
Size sizeOfTerms(Terms terms, Interval bounds = {});
Size sizeOfAtom(Atom::Kind kind, Sizes operands, Interval bounds);
/// Null unless the size is one atom and nothing more.
const Atom* loneAtomOf(const Size& size);

/// The largest term that divides all of `terms`, with a factor above zero.
Term commonFactorOf(const Terms& terms);
/// Nothing unless it goes evenly.
std::optional<Term> divideTerm(const Term& dividend, const Term& divisor);

} // namespace opscope
