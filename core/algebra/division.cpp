#include "core/algebra/polynomial.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace opscope {
namespace {

constexpr std::int64_t lowestNumber = std::numeric_limits<std::int64_t>::min();

std::int64_t floorOf(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor != 0 && (dividend < 0) != (divisor < 0) ? 1 : 0);
}

Interval boundsOfQuotient(const Size& dividend, const Size& divisor) {
    const Interval above = boundsOf(dividend);
    const Interval below = boundsOf(divisor);
    if (divisor.isNumber() && below.least == below.most)
        return {std::floor(above.least / below.least), std::floor(above.most / below.least)};
    if (below.least < 0 || above.least < 0)
        return {};
    return {0, std::floor(above.most / std::max(below.least, 1.0))};
}

Size divideByPositive(const Size& dividend, std::int64_t divisor);

/// (x//a + p)//b is (x + a*p)//(a*b), which keeps a chain of strided convolutions one quotient deep.
std::optional<Size> mergeQuotients(const Terms& terms, std::int64_t divisor) {
    for (const Term& term : terms) {
        if (term.factor != 1 || term.atoms.size() != 1 || term.atoms[0]->kind != Atom::Kind::Quotient)
            continue;
        const Sizes& inner = term.atoms[0]->operands;
        const std::optional<std::int64_t> both = (inner[1] * divisor).number();
        const Size others = sizeOfTerms(terms) - sizeOfTerms({term});
        if (const Size dividend = inner[0] + others * inner[1]; both && dividend.known() && others.isNumber())
            return divideByPositive(dividend, *both);
    }
    return std::nullopt;
}

/// No term of `rest` is a multiple of the divisor, and its constant lies between 0 and that.
Size divideRemainder(Terms rest, std::int64_t divisor) {
    if (rest.empty() || rest.front().atoms.empty())
        return 0;
    if (rest.front().factor < 0)
        return -floorDiv(divisor - 1 - sizeOfTerms(std::move(rest)), divisor);
    std::int64_t shared = divisor;
    for (const Term& term : rest)
        shared = term.atoms.empty() ? shared : std::gcd(shared, term.factor);
    for (Term& term : rest)
        term.factor /= shared;
    divisor /= shared;
    if (const std::optional<Size> merged = mergeQuotients(rest, divisor))
        return *merged;
    const Size dividend = sizeOfTerms(std::move(rest));
    const Interval bounds = boundsOfQuotient(dividend, divisor);
    if (bounds.least == bounds.most)
        return static_cast<std::int64_t>(bounds.least);
    return sizeOfAtom(Atom::Kind::Quotient, {dividend, divisor}, bounds);
}

Size divideByPositive(const Size& dividend, std::int64_t divisor) {
    if (dividend.isNumber() || divisor == 1)
        return divisor == 1 ? dividend : floorOf(*dividend.number(), divisor);
    Terms whole;
    Terms rest;
    for (Term& term : termsOf(dividend)) {
        if (term.atoms.empty()) {
            whole.push_back({floorOf(term.factor, divisor), {}});
            rest.push_back({term.factor % divisor + (term.factor % divisor < 0 ? divisor : 0), {}});
        } else if (term.factor % divisor == 0) {
            whole.push_back({term.factor / divisor, std::move(term.atoms)});
        } else {
            rest.push_back(std::move(term));
        }
    }
    return sizeOfTerms(std::move(whole)) + divideRemainder(std::move(rest), divisor);
}

Size divideByExpression(const Size& dividend, const Size& divisor) {
    const Term content{commonFactorOf(termsOf(divisor)).factor, {}};
    if (const auto quotient = exactQuotient(dividend, *exactQuotient(divisor, content.factor)))
        return floorDiv(*quotient, content.factor);
    Terms both = termsOf(dividend);
    std::ranges::move(termsOf(divisor), std::back_inserter(both));
    const Size common = sizeOfTerms({commonFactorOf(both)});
    const Size above = exactQuotient(dividend, common).value_or(Size());
    const Size below = exactQuotient(divisor, common).value_or(Size());
    if (!above.known() || !below.isExpression())
        return floorDiv(above, below);
    return sizeOfAtom(Atom::Kind::Quotient, {above, below}, boundsOfQuotient(above, below));
}

Size divideKnown(const Size& dividend, const Size& divisor) {
    if (divisor == 0 || divisor == lowestNumber || (dividend == lowestNumber && divisor.isExpression()))
        return {};
    if (termsOf(divisor).front().factor < 0)
        return floorDiv(-dividend, -divisor);
    Size quotient = divisor.isNumber() ? divideByPositive(dividend, *divisor.number())
                                       : divideByExpression(dividend, divisor);
    if (!quotient.isExpression())
        return quotient;
    const Interval own = boundsOf(quotient);
    const Interval given = boundsOfQuotient(dividend, divisor);
    return sizeOfTerms(termsOf(quotient), {std::max(own.least, given.least), std::min(own.most, given.most)});
}

} // namespace

std::optional<Size> exactQuotient(const Size& dividend, const Size& divisor) {
    constexpr int mostSteps = 64;
    if (!dividend.known() || !divisor.known() || divisor == 0)
        return std::nullopt;
    const Terms divisors = termsOf(divisor);
    Terms quotient;
    Size rest = dividend;
    for (int step = 0; step < mostSteps && rest.known(); ++step) {
        if (rest == 0)
            return sizeOfTerms(std::move(quotient)).alsoFrom(dividend).alsoFrom(divisor);
        // A single term divides all at once.
        Terms next = termsOf(rest);
        next.resize(divisors.size() == 1 ? next.size() : 1);
        for (Term& term : next) {
            const std::optional<Term> part = divideTerm(term, divisors.front());
            if (!part)
                return std::nullopt;
            quotient.push_back(term = *part);
        }
        rest = divisors.size() == 1 ? 0 : rest - sizeOfTerms(std::move(next)) * divisor;
    }
    return std::nullopt;
}

Size floorDiv(const Size& dividend, const Size& divisor) {
    return (dividend.known() && divisor.known() ? divideKnown(dividend, divisor) : Size())
        .withSources(dividend.sources() | divisor.sources());
}

Size ceilDiv(const Size& dividend, const Size& divisor) {
    return -floorDiv(-dividend, divisor);
}

Size modulo(const Size& dividend, const Size& divisor) {
    const Size rest = dividend - divisor * floorDiv(dividend, divisor);
    if (divisor == 0 || !isAtLeast(divisor, 0))
        return divisor == 0 ? Size() : rest;
    return divisor.isNumber() ? rest.atLeast(0).atMost(*divisor.number() - 1) : rest.atLeast(0);
}

} // namespace opscope
