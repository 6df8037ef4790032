#pragma once

#include "core/measure/costs.h"

#include <array>

namespace opscope {

enum class Measure : std::uint8_t { Parameters, Bytes, MultiplyAdds };
constexpr std::array allMeasures{Measure::Parameters, Measure::Bytes, Measure::MultiplyAdds};

/// A sum, of which some terms may be missing.
struct Amount {
    double known = 0;
    std::size_t unknownTerms = 0;
};

struct Totals {
    std::array<Amount, allMeasures.size()> amounts;
    /// A node of a function counts for each call.
    std::size_t nodeCount = 0;
    /// By Gap: how many nodes lack their multiply-adds for that reason, and the first of them.
    std::array<std::pair<std::size_t, NodeId>, 4> gaps;

    Amount& operator[](Measure measure) { return amounts[static_cast<std::size_t>(measure)]; }
    const Amount& operator[](Measure measure) const { return amounts[static_cast<std::size_t>(measure)]; }
};

struct Breakdown {
    Totals all;
    /// These add up to `all`: a shared weight goes to its first reader. The empty type has those that no node
    /// reads.
    std::map<std::string, Totals> byType;
};

Breakdown breakdownOf(const Costs& costs);
/// With their bodies and functions. A weight counts once, however many of them read it.
Breakdown breakdownOf(const Costs& costs, std::span<const NodeId> nodes);

/// Sums for each of `count` sets at once. `setOf` has a set or noIndex for each node.
std::vector<Totals> totalsOfSets(const Costs& costs, std::span<const std::uint32_t> setOf, std::size_t count);

/// How many learned numbers a constant holds. Shapes, indices, masks and lone scalars hold none.
double parametersOf(const Model& model, const Value& weight);

/// Of a tensor's data as it is stored; nothing for an element type that is unknown.
std::optional<std::uint64_t> storedBytes(const Tensor& tensor);

/// "25.6 M", "102.4 MB", "4.09 G". With terms missing it is "≥ 4.09 G", or "unknown" if nothing else is left.
std::string amountText(const Amount& amount, Measure measure);
/// As amountText, with every digit.
std::string exactText(const Amount& amount);

} // namespace opscope
