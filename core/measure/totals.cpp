#include "core/measure/totals.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

void addWeight(Totals& totals, const Model& model, ValueId weight) {
    const std::optional<std::uint64_t> bytes = storedBytes(*model[weight].tensor);
    totals[Measure::Parameters].known += parametersOf(model, model[weight]);
    totals[Measure::Bytes].known += static_cast<double>(bytes.value_or(0));
    totals[Measure::Bytes].unknownTerms += bytes ? 0 : 1;
}

void addRun(Totals& totals, const Costs::Run& run) {
    ++totals.nodeCount;
    totals[Measure::MultiplyAdds].known += run.multiplyAdds;
    if (run.gap == Gap::None)
        return;
    ++totals[Measure::MultiplyAdds].unknownTerms;
    auto& [count, first] = totals.gaps[static_cast<std::size_t>(run.gap)];
    if (count++ == 0)
        first = run.node;
}

/// A node in a body or function that has no set of its own takes that of its owner or call.
std::vector<std::uint32_t> setsOfRuns(const Costs& costs, std::span<const std::uint32_t> setOf) {
    std::vector<std::uint32_t> sets;
    sets.reserve(costs.runs.size());
    for (const Costs::Run& run : costs.runs) {
        const std::uint32_t own = setOf[run.node.index];
        sets.push_back(own != noIndex || run.parent == noIndex ? own : sets[run.parent]);
    }
    return sets;
}

Breakdown breakDown(const Costs& costs, std::span<const std::uint32_t> setOf, std::vector<bool>& isCounted) {
    const Model& model = *costs.model;
    const std::vector<std::uint32_t> sets = setsOfRuns(costs, setOf);
    Breakdown breakdown;
    std::vector<Totals*> ofOperator(model.operators.size());
    for (const bool handsOn : {false, true}) {
        for (std::size_t place = 0; place < sets.size(); ++place) {
            const Costs::Run& run = costs.runs[place];
            if (sets[place] == noIndex || run.handsOn != handsOn)
                continue;
            Totals*& ofType = ofOperator[model[run.node].op->index];
            if (ofType == nullptr)
                ofType = &breakdown.byType[model[run.node].type()];
            addRun(*ofType, run);
            addRun(breakdown.all, run);
            for (const ValueId weight : costs.weights[place]) {
                if (isCounted[weight.index])
                    continue;
                isCounted[weight.index] = true;
                addWeight(*ofType, model, weight);
                addWeight(breakdown.all, model, weight);
            }
        }
    }
    return breakdown;
}

std::string markedIfPartial(const Amount& amount, const std::string& text) {
    if (amount.unknownTerms == 0)
        return text;
    return amount.known > 0 ? "≥ " + text : "unknown";
}

} // namespace

Breakdown breakdownOf(const Costs& costs) {
    const Model& model = *costs.model;
    std::vector<bool> isCounted(model.values.size());
    Breakdown breakdown = breakDown(costs, std::vector<std::uint32_t>(model.nodes.size()), isCounted);
    for (const Value& value : model.values) {
        if (value.tensor && !value.outer && !isCounted[value.id.index]) {
            addWeight(breakdown.byType[""], model, value.id);
            addWeight(breakdown.all, model, value.id);
        }
    }
    return breakdown;
}

Breakdown breakdownOf(const Costs& costs, std::span<const NodeId> nodes) {
    std::vector<std::uint32_t> setOf(costs.model->nodes.size(), noIndex);
    for (const NodeId node : nodes)
        setOf[node.index] = 0;
    std::vector<bool> isCounted(costs.model->values.size());
    return breakDown(costs, setOf, isCounted);
}

std::vector<Totals> totalsOfSets(const Costs& costs, std::span<const std::uint32_t> setOf,
                                 std::size_t count) {
    const std::vector<std::uint32_t> sets = setsOfRuns(costs, setOf);
    std::vector<Totals> totals(count);
    std::vector<std::pair<std::uint32_t, ValueId>> reads;
    for (std::size_t place = 0; place < sets.size(); ++place) {
        if (sets[place] == noIndex)
            continue;
        addRun(totals[sets[place]], costs.runs[place]);
        // A Constant's weight is counted for the nodes that read it, and not for the Constant as well.
        if ((*costs.model)[costs.runs[place].node].op->isConstant)
            continue;
        for (const ValueId weight : costs.weights[place])
            reads.emplace_back(sets[place], weight);
    }
    std::ranges::sort(reads);
    reads.erase(std::unique(reads.begin(), reads.end()), reads.end());
    for (const auto& [set, weight] : reads)
        addWeight(totals[set], *costs.model, weight);
    return totals;
}

double parametersOf(const Model& model, const Value& weight) {
    const Tensor& tensor = *weight.tensor;
    if (tensor.shape.empty() || tensor.element == ElementType::Int64 || tensor.element == ElementType::Bool ||
        tensor.element == ElementType::String)
        return 0;
    const auto count = static_cast<double>(tensor.elementCount());
    const std::span<const Use> uses = model.uses[weight.id.index];
    if (uses.empty() || uses[0].slot != 1 || model[uses[0].node].type() != "MatMulNBits")
        return count;
    // MatMulNBits packs several parameters into each byte of its weight.
    const Attribute* bits = model[uses[0].node].attribute("bits");
    const auto* given = bits != nullptr ? std::get_if<std::vector<Scalar>>(&bits->data) : nullptr;
    const auto* width =
        given != nullptr && !given->empty() ? std::get_if<std::int64_t>(given->data()) : nullptr;
    return count * 8 / (width != nullptr && *width > 0 ? static_cast<double>(*width) : 4);
}

std::optional<std::uint64_t> storedBytes(const Tensor& tensor) {
    if (const auto* sparse = std::get_if<Tensor::Sparse>(&tensor.storage)) {
        const std::optional<std::uint64_t> values = storedBytes(*sparse->values);
        return values ? std::optional(*values + storedBytes(*sparse->indices).value_or(0)) : std::nullopt;
    }
    if (const auto* strings = std::get_if<Tensor::Strings>(&tensor.storage)) {
        std::uint64_t bytes = 0;
        for (const std::string& text : *strings)
            bytes += text.size();
        return bytes;
    }
    if (elementBits(tensor.element) == 0)
        return std::nullopt;
    return byteCount(tensor.element, tensor.elementCount());
}

std::string amountText(const Amount& amount, Measure measure) {
    if (measure == Measure::Bytes)
        return markedIfPartial(amount, sizeText(static_cast<std::uint64_t>(std::min(amount.known, 1e19))));
    constexpr std::array units{"", " k", " M", " G", " T", " P", " E"};
    double number = amount.known;
    std::size_t unit = 0;
    for (; number >= 999.5 && unit + 1 < units.size(); ++unit)
        number /= 1000;
    return markedIfPartial(amount, fmt::format("{:.3g}{}", number, units[unit]));
}

std::string exactText(const Amount& amount) {
    return markedIfPartial(amount, groupedDigits(fmt::format("{:.0f}", amount.known)));
}

} // namespace opscope
