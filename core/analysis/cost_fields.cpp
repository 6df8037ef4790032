#include "core/analysis/field_context.h"
#include "core/analysis/fields.h"
#include "core/analysis/item_costs.h"
#include "core/analysis/quantities.h"
#include "core/graph/encoding.h"
#include "core/infer/inference.h"

#include <algorithm>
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
constexpr Quantity quantityOf(std::string_view id) {
    return {id, titleOf(Which), prepareCosts, sumsOf<Which>,
            [](const Amount& amount) { return amountText(amount, unitOf(Which)); }};
}

constexpr Quantity parameterCount = quantityOf<Measure::Parameters>("parameters");
constexpr Quantity weightBytes = quantityOf<Measure::Bytes>("bytes");
constexpr Quantity multiplyAddCount = quantityOf<Measure::MultiplyAdds>("multiply-adds");

Datum wantingSizes(const FieldContext& context) {
    context.scratch.noteGap("a cost depends on a free size, which --dim or the window's size fields give",
                            true);
    return {};
}

Datum itemCost(Sizes ItemCosts::* column, const Node& node, const FieldContext& context) {
    const ItemCosts* costs = context.analyses.itemCostsIfReady().get();
    const Size count = costs != nullptr ? (costs->*column)[node.id.index] : Size();
    if (count.isExpression() && !context.model.inference->freeSizes.empty())
        return wantingSizes(context);
    return count.isNumber() ? Datum{*count.number()} : context.uninferred();
}

Datum bytesOf(const Value& value, const FieldContext& context) {
    const std::optional<std::uint64_t> bytes =
        value.tensor ? storedBytes(*value.tensor) : byteCount(value.type);
    if (bytes && std::in_range<std::int64_t>(*bytes))
        return {static_cast<std::int64_t>(*bytes)};
    const bool isSymbolic = !bytes && value.type.shape && elementBits(value.type.element) > 0 &&
                            std::ranges::all_of(*value.type.shape, &Dimension::known);
    return isSymbolic && !context.model.inference->freeSizes.empty() ? wantingSizes(context)
                                                                     : context.uninferred();
}

} // namespace

std::span<const FieldInfo> costFields() {
    static constexpr auto fields = std::to_array<FieldInfo>({
        {"cost.parameters",
         Sort::Number,
         "how many learned numbers it reads",
         [](const Node& node, const FieldContext& context) {
             return itemCost(&ItemCosts::parameters, node, context);
         },
         {.prepare = prepareItemCosts, .quantity = &parameterCount}},
        {"bytes", Sort::Number, "the size of its elements together", bytesOf, {.quantity = &weightBytes}},
        {"cost.multiply_adds",
         Sort::Number,
         "how many multiply-adds it does",
         [](const Node& node, const FieldContext& context) {
             return itemCost(&ItemCosts::multiplyAdds, node, context);
         },
         {.prepare = prepareItemCosts, .quantity = &multiplyAddCount}},
    });
    return fields;
}

} // namespace opscope
