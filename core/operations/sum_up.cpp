#include "core/operations/sum_up.h"

#include "core/base/text.h"
#include "core/diagram/architecture.h"
#include "core/diagram/summary.h"
#include "core/report/cost_report.h"

namespace opscope {

Result<RowsBy> rowsByNamed(std::string_view word) {
    if (word == "type" || word == "scope" || word == "node")
        return word == "type" ? RowsBy::Type : (word == "scope" ? RowsBy::Scope : RowsBy::Node);
    return failure("costs are by 'type', 'scope' or 'node', not by '" + printable(word) + "'");
}

Result<Breakdown> addUpCosts(const Analyses& analyses, const Answer* among, RowsBy by,
                             const Control& control) {
    return analyses.costs(control).map([&](const std::shared_ptr<const Costs>& costs) {
        Breakdown breakdown =
            among != nullptr ? breakdownOf(*costs, among->nodes(), by) : breakdownOf(*costs, by);
        // The nodes that the search did not reach are missing from each sum.
        for (Amount& amount : breakdown.all.amounts)
            amount.unknownTerms += among != nullptr && !among->complete() ? 1 : 0;
        if (const auto& timing = analyses.measurements().timing)
            addTimes(breakdown, by, *analyses.model(), *timing,
                     among != nullptr ? std::optional(std::span(among->nodes())) : std::nullopt);
        return breakdown;
    });
}

TitledRepeats findTitledRepeats(const Model& model, const Control& control) {
    const Architecture architecture(model, control);
    if (control.stopped())
        return {};
    TitledRepeats found{architecture.repeats};
    Summarizer summaries(model, *architecture.detailed);
    for (const Repeat& repeat : found.repeats)
        found.titles.push_back(summaries.of(repeat.instances.front()).text());
    return found;
}

} // namespace opscope
