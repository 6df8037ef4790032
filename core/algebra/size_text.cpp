#include "core/algebra/size_text.h"

#include "core/algebra/polynomial.h"
#include "core/base/text.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

using FactorText = std::string (*)(std::int64_t);

/// A number times some factors.
struct Summand {
    struct Factor {
        std::string text;
        /// A quotient or a remainder, which binds no more tightly than `*` does.
        bool isLoose = false;
    };

    std::int64_t number = 0;
    std::vector<Factor> factors;
};

/// Without its sign. With `factorText` it is for people, and else for Python.
std::string summandText(const Summand& summand, bool followsUnaryMinus, FactorText factorText) {
    std::vector<std::string> parts;
    if (const std::int64_t number = std::abs(summand.number); number != 1 || summand.factors.empty())
        parts.push_back(factorText != nullptr ? factorText(number) : std::to_string(number));
    const bool standsAlone = parts.empty() && summand.factors.size() == 1 && !followsUnaryMinus;
    for (const auto& [text, isLoose] : summand.factors) {
        const std::string part = isLoose && !standsAlone ? '(' + text + ')' : text;
        if (factorText != nullptr && !parts.empty() && parts.back() == part)
            parts.back() += "²";
        else
            parts.push_back(part);
    }
    return fmt::format("{}", fmt::join(parts, factorText != nullptr ? "·" : "*"));
}

std::string operandText(const Size& size) {
    const Atom* atom = loneAtomOf(size);
    const bool isSimple = atom != nullptr ? atom->kind != Atom::Kind::Quotient : size.number() >= 0;
    return isSimple ? textOf(size) : '(' + textOf(size) + ')';
}

/// Remainders are kept as `x - n*(x//n)`, which simplifies better. This takes one such pair out of `terms`.
std::optional<Summand> takeRemainder(Terms& terms) {
    for (const Term& term : terms) {
        if (term.atoms.size() != 1 || term.atoms[0]->kind != Atom::Kind::Quotient)
            continue;
        const Sizes operands = term.atoms[0]->operands;
        const std::int64_t divisor = operands[1].number().value_or(0);
        if (divisor == 0 || term.factor % divisor != 0)
            continue;
        const std::int64_t times = -term.factor / divisor;
        const Size rest = sizeOfTerms(terms) - sizeOfTerms({term}) - operands[0] * times;
        if (!rest.known() || termsOf(rest).size() + termsOf(operands[0]).size() >
                                 terms.size() - (operands[0].asSymbol() ? 1 : 0))
            continue;
        terms = termsOf(rest);
        return Summand{times, {{fmt::format("{}%{}", operandText(operands[0]), divisor), true}}};
    }
    return std::nullopt;
}

class SizeParser {
public:
    SizeParser(std::string_view text, const std::function<Size(std::string_view)>& symbolNamed)
        : rest_(text), symbolNamed_(symbolNamed) {}

    Size whole() {
        const Size size = sum();
        return trimmed(rest_).empty() && isWellFormed_ ? size : Size();
    }

private:
    bool take(std::string_view token) {
        rest_ = trimmed(rest_);
        const bool isNext = rest_.starts_with(token);
        rest_.remove_prefix(isNext ? token.size() : 0);
        return isNext;
    }

    Size closed(const Size& size) {
        isWellFormed_ = take(")") && isWellFormed_;
        return size;
    }

    Size sum() {
        for (Size size = product();;) {
            if (take("+"))
                size = size + product();
            else if (take("-"))
                size = size - product();
            else
                return size;
        }
    }

    Size product() {
        for (Size size = operand();;) {
            if (take("*"))
                size = size * operand();
            else if (take("//"))
                size = floorDiv(size, operand());
            else if (take("%"))
                size = modulo(size, operand());
            else
                return size;
        }
    }

    Size operand() {
        if (take("-"))
            return -operand();
        if (take("("))
            return closed(sum());
        const std::string_view word = rest_.substr(0, rest_.find_first_of(" +-*/%(),"));
        rest_.remove_prefix(word.size());
        if (const bool isMinimum = equalIgnoringCase(word, "min");
            (isMinimum || equalIgnoringCase(word, "max")) && take("(")) {
            Size size = sum();
            while (take(","))
                size = isMinimum ? minimum(size, sum()) : maximum(size, sum());
            return closed(size);
        }
        std::int64_t number = 0;
        const auto read = std::from_chars(word.data(), word.data() + word.size(), number);
        const Size size =
            read.ec == std::errc() && read.ptr == word.data() + word.size() ? number : symbolNamed_(word);
        isWellFormed_ = isWellFormed_ && size.known();
        return size;
    }

    std::string_view rest_;
    const std::function<Size(std::string_view)>& symbolNamed_;
    bool isWellFormed_ = true;
};

} // namespace

std::string textOf(const Size& size) {
    const Atom* atom = loneAtomOf(size);
    return atom != nullptr ? atom->text : readableText(size, nullptr);
}

std::string readableText(const Size& size, FactorText factorText) {
    if (!size.isExpression())
        return size.known() ? std::to_string(*size.number()) : "?";
    // The operands of a lone maximum are formulas of the same kind.
    if (const Atom* atom = loneAtomOf(size); atom != nullptr && atom->kind == Atom::Kind::Maximum) {
        std::vector<std::string> operands;
        for (const Size& operand : atom->operands)
            operands.push_back(readableText(operand, factorText));
        return fmt::format("max({})", fmt::join(operands, ", "));
    }
    Terms terms = termsOf(size);
    std::vector<Summand> summands;
    if (const std::optional<Summand> remainder = takeRemainder(terms))
        summands.push_back(*remainder);
    for (const Term& term : terms) {
        summands.push_back({term.factor, {}});
        for (const AtomPtr& atom : term.atoms)
            summands.back().factors.push_back({atom->text, atom->kind == Atom::Kind::Quotient});
    }
    std::ranges::stable_partition(summands, [](const Summand& summand) { return summand.number > 0; });
    std::string text;
    for (const Summand& summand : summands) {
        const bool isNegated = text.empty() && summand.number < 0;
        text += text.empty() ? (isNegated ? "-" : "") : (summand.number < 0 ? " - " : " + ");
        text += summandText(summand, isNegated, factorText);
    }
    return text;
}

std::string atomText(const Atom& atom) {
    if (atom.kind == Atom::Kind::Quotient)
        return operandText(atom.operands[0]) + "//" + operandText(atom.operands[1]);
    // Numbers come last.
    std::vector<std::pair<bool, std::string>> sorted;
    for (const Size& operand : atom.operands)
        sorted.emplace_back(operand.isNumber(), textOf(operand));
    std::ranges::sort(sorted);
    std::string text = atom.kind == Atom::Kind::Minimum ? "min(" : "max(";
    for (const auto& operand : sorted)
        text += operand.second + (&operand == &sorted.back() ? ")" : ", ");
    return text;
}

Size parseSize(std::string_view text, const std::function<Size(std::string_view)>& symbolNamed) {
    // This also bounds the depth of the brackets.
    constexpr std::size_t longestText = 1000;
    return text.size() > longestText ? Size() : SizeParser(text, symbolNamed).whole();
}

} // namespace opscope
