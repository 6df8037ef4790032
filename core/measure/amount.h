#pragma once

#include "core/algebra/size.h"

namespace opscope {

/// A sum, of which some terms may be missing. It is a formula while it depends on symbols.
struct Amount {
    Size known = 0;
    std::size_t unknownTerms = 0;

    /// An unknown term, or one that would make the sum overflow, counts as missing.
    void add(const Size& term);
    bool isNothing() const { return known == 0 && unknownTerms == 0; }
    /// Whether it is a number with nothing missing.
    bool isPlain() const { return known.isNumber() && unknownTerms == 0; }
    /// 0 for a formula.
    double number() const { return static_cast<double>(known.number().value_or(0)); }
    /// For putting amounts in order: a formula counts as its value with each symbol at 64.
    double magnitude() const;

    bool operator==(const Amount&) const = default;
};

/// The largest of them. Where that would take too long a formula, it is a lower bound with a term missing.
Amount largestOf(std::span<const Amount> amounts);

enum class Unit : std::uint8_t { Count, Bytes };

/// "25.6 M", "102.4 MB", "576·batch·seq² + 55.3k·batch·seq"; a long formula ends in "…". With terms missing
/// it is "≥ 4.09 G", or "unknown" if nothing else is left.
std::string amountText(const Amount& amount, Unit unit);
/// As amountText, with every digit.
std::string exactText(const Amount& amount);

} // namespace opscope
