#include "core/algebra/polynomial.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// Shows that a size is not below zero, by taking its quotients, minima and maxima apart one at a time.
class SignProof {
public:
    bool isNotNegative(const Size& size) {
        const Interval bounds = boundsOf(size);
        if (bounds.least >= 0 || bounds.most < 0 || !size.isExpression() || --stepsLeft_ < 0)
            return bounds.least >= 0;
        const Terms& terms = size.expression()->terms;
        termsLeft_ -= std::ssize(terms);
        if (termsLeft_ < 0)
            return false;
        AtomPtr outermost;
        for (const Term& term : terms) {
            for (const AtomPtr& atom : term.atoms) {
                if (atom->kind != Atom::Kind::Symbol &&
                    (!outermost || atom->text.size() > outermost->text.size()))
                    outermost = atom;
            }
        }
        return outermost ? holdsWithout(outermost, terms) : holdsFromLeastValues(terms);
    }

private:
    /// Counts each symbol from its least value. If no term is negative then, neither is the sum.
    static bool holdsFromLeastValues(const Terms& terms) {
        if (terms.front().factor < 0)
            return false;
        Terms all;
        for (const Term& term : terms) {
            Size product = term.factor;
            for (const AtomPtr& atom : term.atoms)
                product =
                    product * (sizeOfTerms({{1, {atom}}}) + static_cast<std::int64_t>(atom->bounds.least));
            if (!product.known())
                return false;
            std::ranges::move(termsOf(product), std::back_inserter(all));
        }
        const Size shifted = sizeOfTerms(std::move(all));
        return shifted.known() &&
               std::ranges::all_of(termsOf(shifted), [](const Term& term) { return term.factor > 0; });
    }

    /// The sum is `slope * atom + rest`.
    bool holdsWithout(const AtomPtr& atom, const Terms& terms) {
        Terms with;
        Terms without;
        for (const Term& term : terms) {
            if (const std::optional<Term> part = divideTerm(term, {1, {atom}}))
                with.push_back(*part);
            else
                without.push_back(term);
        }
        const Size slope = sizeOfTerms(std::move(with));
        const Size rest = sizeOfTerms(std::move(without));
        const auto holdsAt = [&](const Size& value) { return isNotNegative(slope * value + rest); };
        const bool rises = isNotNegative(slope);
        const bool falls = !rises && isNotNegative(-slope);
        const double end = rises ? atom->bounds.least : atom->bounds.most;
        if ((rises || falls) && std::isfinite(end) && holdsAt(static_cast<std::int64_t>(end)))
            return true;
        if (atom->kind != Atom::Kind::Quotient) {
            const bool anyWillDo = atom->kind == Atom::Kind::Maximum ? rises : falls;
            return anyWillDo ? std::ranges::any_of(atom->operands, holdsAt)
                             : std::ranges::all_of(atom->operands, holdsAt);
        }
        // The quotient times the divisor lies between the dividend and that less the largest remainder.
        const Size& divisor = atom->operands[1];
        const Size scaled = rises ? atom->operands[0] - (divisor - 1) : atom->operands[0];
        return (rises || falls) && isNotNegative(divisor) &&
               isNotNegative(slope * scaled + rest * divisor + (divisor - 1));
    }

    int stepsLeft_ = 64;
    /// A step takes as long as its sum is.
    std::ptrdiff_t termsLeft_ = 2048;
};

Size extremeOf(Atom::Kind kind, const Size& left, const Size& right) {
    constexpr std::size_t mostOperands = 16;
    const bool isMaximum = kind == Atom::Kind::Maximum;
    const auto beats = [&](const Size& one, const Size& other) {
        return isMaximum ? isAtLeast(one, other) : isAtLeast(other, one);
    };
    if (!left.known() || !right.known())
        return {};
    if (beats(left, right))
        return left;
    if (beats(right, left))
        return right;
    const auto operandsOf = [&](const Size& side) {
        const Atom* atom = loneAtomOf(side);
        return atom != nullptr && atom->kind == kind ? atom->operands : Sizes{side};
    };
    // The operands of one side were compared with each other when it was made.
    Sizes kept = operandsOf(left);
    Sizes added = operandsOf(right);
    const auto dropBeaten = [&](Sizes& operands, const Sizes& rivals) {
        std::erase_if(operands, [&](const Size& operand) {
            return std::ranges::any_of(rivals, [&](const Size& rival) { return beats(rival, operand); });
        });
    };
    dropBeaten(added, kept);
    dropBeaten(kept, added);
    kept.insert(kept.end(), added.begin(), added.end());
    if (kept.size() == 1 || kept.size() > mostOperands)
        return kept.size() == 1 ? kept.front() : Size();
    const Interval one = boundsOf(left);
    const Interval other = boundsOf(right);
    return sizeOfAtom(kind, std::move(kept),
                      isMaximum ? Interval{std::max(one.least, other.least), std::max(one.most, other.most)}
                                : Interval{std::min(one.least, other.least), std::min(one.most, other.most)});
}

} // namespace

bool isAtLeast(const Size& left, const Size& right) {
    if (!left.known() || !right.known())
        return false;
    if (left.isNumber() && right.isNumber())
        return *left.number() >= *right.number();
    return boundsOf(left).least >= boundsOf(right).most || left == right ||
           SignProof().isNotNegative(left - right);
}

Size minimum(const Size& left, const Size& right) {
    return extremeOf(Atom::Kind::Minimum, left, right).withSources(left.sources() | right.sources());
}

Size maximum(const Size& left, const Size& right) {
    return extremeOf(Atom::Kind::Maximum, left, right).withSources(left.sources() | right.sources());
}

} // namespace opscope
