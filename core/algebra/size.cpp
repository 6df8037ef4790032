#include "core/algebra/size.h"

#include "core/algebra/polynomial.h"

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

void collectSymbols(const Size& size, std::vector<std::uint32_t>& indices) {
    if (!size.isExpression())
        return;
    for (const Term& term : size.expression()->terms) {
        for (const AtomPtr& atom : term.atoms) {
            if (atom->kind == Atom::Kind::Symbol)
                indices.push_back(atom->symbolEnd - 1);
            for (const Size& operand : atom->operands)
                collectSymbols(operand, indices);
        }
    }
}

Size evaluateAtom(const Atom& atom, const std::function<Size(std::uint32_t)>& valueOf) {
    if (atom.kind == Atom::Kind::Symbol)
        return valueOf(atom.symbolEnd - 1);
    const auto combine =
        atom.kind == Atom::Kind::Quotient ? floorDiv : (atom.kind == Atom::Kind::Minimum ? minimum : maximum);
    Size result = evaluate(atom.operands.front(), valueOf);
    for (const Size& operand : std::span(atom.operands).subspan(1))
        result = combine(result, evaluate(operand, valueOf));
    return result;
}

} // namespace

Size Size::symbol(std::string name, std::uint32_t index, std::int64_t least) {
    const Atom atom{
        .text = std::move(name), .symbolEnd = index + 1, .bounds = {.least = static_cast<double>(least)}};
    return sizeOfTerms({{1, {std::make_shared<const Atom>(atom)}}});
}

std::optional<std::uint32_t> Size::asSymbol() const {
    const Atom* atom = loneAtomOf(*this);
    return atom != nullptr && atom->kind == Atom::Kind::Symbol ? std::optional(atom->symbolEnd - 1)
                                                               : std::nullopt;
}

std::vector<std::uint32_t> Size::symbols() const {
    std::vector<std::uint32_t> indices;
    collectSymbols(*this, indices);
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    return indices;
}

bool Size::hasSymbolFrom(std::uint32_t firstIndex) const {
    return expression_ && expression_->symbolEnd > firstIndex;
}

std::size_t Size::length() const {
    return expression_ ? expression_->length : 0;
}

std::size_t Size::hash() const {
    constexpr std::size_t prime = 1'000'003;
    auto mixed = static_cast<std::size_t>(number_);
    for (const Term& term : expression_ ? std::span(expression_->terms) : std::span<const Term>()) {
        mixed = mixed * prime + static_cast<std::size_t>(term.factor);
        for (const AtomPtr& atom : term.atoms)
            mixed = mixed * prime + std::hash<std::string>()(atom->text);
    }
    return mixed;
}

Size Size::atLeast(std::int64_t least) const {
    const Interval bounds{boundsOf(least).least, boundsOf(*this).most};
    return expression_ && expression_->bounds.least < bounds.least
               ? sizeOfTerms(expression_->terms, bounds).withSources(sources_)
               : *this;
}

Size Size::atMost(std::int64_t most) const {
    const Interval bounds{boundsOf(*this).least, boundsOf(most).most};
    return expression_ && expression_->bounds.most > bounds.most
               ? sizeOfTerms(expression_->terms, bounds).withSources(sources_)
               : *this;
}

Size Size::withSources(std::uint64_t sources) const {
    Size marked = *this;
    marked.sources_ = sources;
    return marked;
}

Size operator-(const Size& size) {
    return size * -1;
}

Size operator-(const Size& left, const Size& right) {
    return left + -right;
}

Size sumOf(std::span<const Size> sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), Size(0));
}

Size productOf(std::span<const Size> sizes) {
    // The numbers go first, since multiplying them makes no polynomial.
    Size product = 1;
    for (const bool numbers : {true, false}) {
        for (const Size& size : sizes) {
            if (size.isNumber() == numbers)
                product = product * size;
        }
    }
    return product;
}

Size evaluate(const Size& size, const std::function<Size(std::uint32_t)>& valueOf) {
    if (!size.isExpression())
        return size;
    Size sum = 0;
    for (const Term& term : size.expression()->terms) {
        Size product = term.factor;
        for (const AtomPtr& atom : term.atoms)
            product = product * evaluateAtom(*atom, valueOf);
        sum = sum + product;
    }
    return sum;
}

std::optional<Equation> simplifyEquation(const Size& left, const Size& right) {
    const Size difference = left - right;
    if (!difference.isExpression())
        return std::nullopt;
    Terms terms = termsOf(difference);
    Term common = commonFactorOf(terms);
    std::erase_if(common.atoms, [](const AtomPtr& atom) { return atom->bounds.least < 1; });
    common.factor *= terms.front().factor < 0 ? -1 : 1;
    for (Term& term : terms)
        term = *divideTerm(term, common);
    std::int64_t number = 0;
    if (terms.back().atoms.empty()) {
        number = -terms.back().factor;
        terms.pop_back();
    }
    if (terms.empty() || std::ranges::any_of(terms, [](const Term& term) { return term.factor < 0; }))
        return std::nullopt;
    return Equation{sizeOfTerms(std::move(terms)), number};
}

} // namespace opscope
