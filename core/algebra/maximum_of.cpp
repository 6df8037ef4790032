#include "core/algebra/polynomial.h"

#include <algorithm>

namespace opscope {
namespace {

/// Whether `rival` is at least `size` term by term, which takes no arithmetic.
bool coversEachTerm(const Polynomial& rival, const Polynomial& size) {
    const auto isPositive = [](const Term& term) {
        return term.factor > 0 &&
               std::ranges::all_of(term.atoms, [](const AtomPtr& atom) { return atom->bounds.least >= 0; });
    };
    auto next = rival.terms.begin();
    for (const Term& term : size.terms) {
        next = std::find_if(next, rival.terms.end(),
                            [&](const Term& other) { return std::is_gteq(compareTerms(other, term)); });
        if (next == rival.terms.end() || std::is_neq(compareTerms(*next, term)) ||
            next->factor < term.factor || !isPositive(term))
            return false;
    }
    return std::ranges::all_of(rival.terms, isPositive);
}

bool outweighs(const Size& rival, const Size& size) {
    // A proof takes long on long expressions.
    constexpr std::size_t longestProved = 240;
    if (!rival.isExpression() || !size.isExpression())
        return boundsOf(rival).least >= boundsOf(size).most ||
               (rival.isNumber() && size.isNumber() && isAtLeast(rival, size));
    return coversEachTerm(*rival.expression(), *size.expression()) ||
           (rival.length() + size.length() <= longestProved && isAtLeast(rival, size));
}

} // namespace

Size maximumOf(std::span<const Size> sizes) {
    // Comparing each with all the others would take quadratic time.
    constexpr std::size_t mostRivals = 12;
    Sizes kept;
    Interval bounds{.most = Interval().least};
    for (const Size& size : sizes) {
        if (!size.known())
            return {};
        const auto rivals = std::span(kept).first(std::min(kept.size(), mostRivals));
        if (std::ranges::none_of(rivals, [&](const Size& rival) { return outweighs(rival, size); }))
            kept.push_back(size);
        bounds = {std::max(bounds.least, boundsOf(size).least), std::max(bounds.most, boundsOf(size).most)};
    }
    return kept.size() == 1 ? kept.front() : sizeOfAtom(Atom::Kind::Maximum, std::move(kept), bounds);
}

} // namespace opscope
