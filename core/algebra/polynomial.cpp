#include "core/algebra/polynomial.h"

#include "core/algebra/size_text.h"

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

/// Room for a model's total cost, which may have a term for each of its symbols.
constexpr std::size_t longestPolynomial = 1U << 16U;

/// Past 2^53 a double is no longer exact, and so no bound.
Interval safeBounds(double least, double most) {
    constexpr double exact = 0x1p53;
    return {least < -exact ? Interval().least : std::min(least, exact),
            most > exact ? Interval().most : std::max(most, -exact)};
}

Interval boundsOfProduct(Interval left, Interval right) {
    const auto times = [](double one, double other) { return one == 0 || other == 0 ? 0 : one * other; };
    const auto [least, most] = std::minmax({times(left.least, right.least), times(left.least, right.most),
                                            times(left.most, right.least), times(left.most, right.most)});
    return safeBounds(least, most);
}

Interval boundsOfSum(Interval left, Interval right) {
    return safeBounds(left.least + right.least, left.most + right.most);
}

/// False on overflow.
bool gatherTerms(Terms& terms) {
    const auto comesFirst = [](const Term& left, const Term& right) {
        return std::is_lt(compareTerms(left, right));
    };
    // Those of a sum come as two sorted runs.
    const auto rest = std::ranges::is_sorted_until(terms, comesFirst);
    if (!std::is_sorted(rest, terms.end(), comesFirst))
        std::sort(rest, terms.end(), comesFirst);
    std::inplace_merge(terms.begin(), rest, terms.end(), comesFirst);
    Terms gathered;
    gathered.reserve(terms.size());
    for (Term& term : terms) {
        if (gathered.empty() || std::is_neq(compareTerms(gathered.back(), term)))
            gathered.push_back(std::move(term));
        else if (__builtin_add_overflow(gathered.back().factor, term.factor, &gathered.back().factor))
            return false;
    }
    std::erase_if(gathered, [](const Term& term) { return term.factor == 0; });
    terms = std::move(gathered);
    return true;
}

Size addKnown(const Size& left, const Size& right) {
    if (std::int64_t sum = 0; left.isNumber() && right.isNumber())
        return __builtin_add_overflow(*left.number(), *right.number(), &sum) ? Size() : sum;
    if (left == 0 || right == 0)
        return left == 0 ? right : left;
    Terms terms = termsOf(left);
    std::ranges::move(termsOf(right), std::back_inserter(terms));
    return sizeOfTerms(std::move(terms), boundsOfSum(boundsOf(left), boundsOf(right)));
}

Size multiplyKnown(const Size& left, const Size& right) {
    constexpr std::size_t mostProducts = 4096;
    if (std::int64_t product = 0; left.isNumber() && right.isNumber())
        return __builtin_mul_overflow(*left.number(), *right.number(), &product) ? Size() : product;
    if (left == 1 || right == 1)
        return left == 1 ? right : left;
    const Terms lefts = termsOf(left);
    const Terms rights = termsOf(right);
    if (lefts.size() * rights.size() > mostProducts)
        return {};
    Terms terms;
    for (const Term& one : lefts) {
        for (const Term& other : rights) {
            Term& term = terms.emplace_back();
            if (__builtin_mul_overflow(one.factor, other.factor, &term.factor))
                return {};
            std::ranges::merge(one.atoms, other.atoms, std::back_inserter(term.atoms), atomComesFirst);
        }
    }
    return sizeOfTerms(std::move(terms), boundsOfProduct(boundsOf(left), boundsOf(right)));
}

} // namespace

std::strong_ordering compareAtoms(const Atom& left, const Atom& right) {
    return &left == &right ? std::strong_ordering::equal
                           : std::tie(left.kind, left.text) <=> std::tie(right.kind, right.text);
}

std::strong_ordering compareTerms(const Term& left, const Term& right) {
    if (left.atoms.size() != right.atoms.size())
        return right.atoms.size() <=> left.atoms.size();
    for (std::size_t place = 0; place < left.atoms.size(); ++place) {
        if (const auto order = compareAtoms(*left.atoms[place], *right.atoms[place]); std::is_neq(order))
            return order;
    }
    return std::strong_ordering::equal;
}

bool atomComesFirst(const AtomPtr& left, const AtomPtr& right) {
    return std::is_lt(compareAtoms(*left, *right));
}

Terms termsOf(const Size& size) {
    if (size.isExpression())
        return size.expression()->terms;
    return size == 0 ? Terms() : Terms{{*size.number(), {}}};
}

Interval boundsOf(const Size& size) {
    if (!size.isNumber())
        return size.known() ? size.expression()->bounds : Interval();
    const auto number = static_cast<double>(*size.number());
    return safeBounds(number, number);
}

Size sizeOfTerms(Terms terms, Interval bounds) {
    if (!gatherTerms(terms))
        return {};
    if (terms.empty() || terms.front().atoms.empty())
        return terms.empty() ? 0 : terms.front().factor;
    Polynomial made{.bounds = {0, 0}};
    for (const Term& term : terms) {
        // It has no negative, which printing and dividing need.
        if (term.factor == std::numeric_limits<std::int64_t>::min())
            return {};
        Interval ofTerm = boundsOf(term.factor);
        for (const AtomPtr& atom : term.atoms) {
            ofTerm = boundsOfProduct(ofTerm, atom->bounds);
            made.symbolEnd = std::max(made.symbolEnd, atom->symbolEnd);
            made.length += atom->text.size() + 1;
        }
        made.bounds = boundsOfSum(made.bounds, ofTerm);
        made.length += 3;
    }
    if (made.length > longestPolynomial)
        return {};
    made.bounds = {std::max(made.bounds.least, bounds.least), std::min(made.bounds.most, bounds.most)};
    made.terms = std::move(terms);
    return Size(std::make_shared<const Polynomial>(std::move(made)));
}

Size sizeOfAtom(Atom::Kind kind, Sizes operands, Interval bounds) {
    Atom atom{.kind = kind, .bounds = bounds};
    for (Size& operand : operands) {
        operand = operand.withSources(0);
        atom.symbolEnd =
            std::max(atom.symbolEnd, operand.isExpression() ? operand.expression()->symbolEnd : 0);
    }
    atom.operands = std::move(operands);
    atom.text = atomText(atom);
    return sizeOfTerms({{1, {std::make_shared<const Atom>(std::move(atom))}}});
}

const Atom* loneAtomOf(const Size& size) {
    if (!size.isExpression())
        return nullptr;
    const Terms& terms = size.expression()->terms;
    return terms.size() == 1 && terms[0].factor == 1 && terms[0].atoms.size() == 1 ? terms[0].atoms[0].get()
                                                                                   : nullptr;
}

Term commonFactorOf(const Terms& terms) {
    Term common{0, terms.front().atoms};
    for (const Term& term : terms) {
        common.factor = std::gcd(common.factor, term.factor);
        std::vector<AtomPtr> shared;
        std::ranges::set_intersection(common.atoms, term.atoms, std::back_inserter(shared), atomComesFirst);
        common.atoms = std::move(shared);
    }
    return common;
}

std::optional<Term> divideTerm(const Term& dividend, const Term& divisor) {
    if (dividend.factor == std::numeric_limits<std::int64_t>::min() ||
        dividend.factor % divisor.factor != 0 ||
        !std::ranges::includes(dividend.atoms, divisor.atoms, atomComesFirst))
        return std::nullopt;
    Term quotient{dividend.factor / divisor.factor, {}};
    std::ranges::set_difference(dividend.atoms, divisor.atoms, std::back_inserter(quotient.atoms),
                                atomComesFirst);
    return quotient;
}

bool operator==(const Size& left, const Size& right) {
    if (!left.expression_ || !right.expression_ || left.expression_ == right.expression_)
        return left.expression_ == right.expression_ && left.isKnown_ == right.isKnown_ &&
               left.number_ == right.number_;
    return std::ranges::equal(left.expression_->terms, right.expression_->terms,
                              [](const Term& one, const Term& other) {
                                  return one.factor == other.factor && std::is_eq(compareTerms(one, other));
                              });
}

Size operator+(const Size& left, const Size& right) {
    return (left.known() && right.known() ? addKnown(left, right) : Size())
        .withSources(left.sources() | right.sources());
}

Size operator*(const Size& left, const Size& right) {
    const Size product =
        left == 0 || right == 0 ? 0 : (left.known() && right.known() ? multiplyKnown(left, right) : Size());
    return product.withSources(left.sources() | right.sources());
}

} // namespace opscope
