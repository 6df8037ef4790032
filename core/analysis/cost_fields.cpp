#include "core/analysis/field_context.h"
#include "core/analysis/fields.h"
#include "core/analysis/item_costs.h"
#include "core/analysis/quantities.h"

#include <array>

namespace opscope {
namespace {

Result<void> prepareCosts(const Analyses& analyses, const Control& control) {
    return analyses.costs(control).map([](const auto& /*costs*/) {});
}

Result<void> prepareItemCosts(const Analyses& analyses, const Control& control) {
    return analyses.itemCosts(control).map([](const auto& /*costs*/) {});
}

template <Measure Which>
std::vector<Amount> sumsOf(const Analyses& analyses, std::span<const std::uint32_t> setOf,
                           std::size_t count) {
    std::vector<Amount> amounts(count, Amount{.unknownTerms = 1});
    if (const std::shared_ptr<const Costs>& costs = analyses.costsIfReady()) {
        for (std::size_t set = 0; const Totals& totals : totalsOfSets(*costs, setOf, count))
            amounts[set++] = totals[Which];
    }
    return amounts;
}

template <Measure Which>
constexpr Quantity quantityOf(std::string_view id, std::string_view title) {
    return {id, title, prepareCosts, sumsOf<Which>,
            [](const Amount& amount) { return amountText(amount, Which); }};
}

constexpr Quantity parameterCount = quantityOf<Measure::Parameters>("parameters", "Parameters");
constexpr Quantity weightBytes = quantityOf<Measure::Bytes>("bytes", "Weight bytes");
constexpr Quantity multiplyAddCount = quantityOf<Measure::MultiplyAdds>("multiply-adds", "Multiply-adds");

/// A whole number where it fits, since two floats compare as float32.
template <typename Number>
Datum itemCost(std::vector<std::optional<Number>> ItemCosts::* column, std::uint32_t index,
               const FieldContext& context) {
    const ItemCosts* costs = context.analyses.itemCostsIfReady().get();
    const std::optional<Number> count = costs != nullptr ? (costs->*column)[index] : std::nullopt;
    if (!count)
        return context.uninferred();
    const auto real = static_cast<double>(*count);
    return real < 0x1p63 ? Datum{static_cast<std::int64_t>(*count)} : Datum{real};
}

} // namespace

std::span<const FieldInfo> costFields() {
    static constexpr auto fields = std::to_array<FieldInfo>({
        {"cost.parameters",
         Sort::Number,
         "how many learned numbers it reads",
         [](const Node& node, const FieldContext& context) {
             return itemCost(&ItemCosts::parameters, node.id.index, context);
         },
         {.prepare = prepareItemCosts, .quantity = &parameterCount}},
        {"bytes",
         Sort::Number,
         "the size of its elements together",
         [](const Value& value, const FieldContext& context) {
             return itemCost(&ItemCosts::bytes, value.id.index, context);
         },
         {.prepare = prepareItemCosts, .quantity = &weightBytes}},
        {"cost.multiply_adds",
         Sort::Number,
         "how many multiply-adds it does",
         [](const Node& node, const FieldContext& context) {
             return itemCost(&ItemCosts::multiplyAdds, node.id.index, context);
         },
         {.prepare = prepareItemCosts, .quantity = &multiplyAddCount}},
    });
    return fields;
}

} // namespace opscope
