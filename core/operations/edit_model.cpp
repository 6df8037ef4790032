#include "core/operations/edit_model.h"

#include "core/base/text.h"
#include "core/compose/type_warnings.h"
#include "core/edit/aiming.h"
#include "core/query/parser.h"
#include "core/transform/assignment.h"

#include <fmt/format.h>

namespace opscope {

Correspondence EditedModel::correspondence(std::size_t first) const {
    if (first >= steps.size())
        return Correspondence::identity(model());
    Correspondence all = steps[first]->correspondence;
    for (const auto& step : std::span(steps).subspan(first + 1))
        all = all.then(step->correspondence);
    return all;
}

std::vector<Edit> EditedModel::edits() const {
    std::vector<Edit> all;
    for (const auto& step : steps)
        all.push_back(step->edit);
    return all;
}

EditOutcome editModel(EditedModel soFar, std::span<const Edit> edits, const EditOptions& options,
                      const Control& control) {
    EditOutcome outcome;
    soFar.source = modelAsStored(soFar.source);
    for (const Edit& edit : edits) {
        const std::string step =
            edits.size() == 1 && !options.namesSteps
                ? ""
                : fmt::format("step {} ({}): ", soFar.steps.size() + 1, describeEdit(edit));
        const std::string text = queryOf(edit);
        const Result<Query> query = text.empty() ? failure({}) : parseQuery(text);
        for (const Diagnostic& warning :
             query ? unknownTypeWarnings(*soFar.model(), *query) : std::vector<Diagnostic>())
            outcome.warnings.push_back({step + describe(warning, text), {}});

        Result<Edited> edited = prefixed(step, applyEdit(soFar.model(), edit, control));
        if (!edited) {
            outcome.result = errorOf(edited);
            outcome.neededOpset = query && std::holds_alternative<ApplyRule>(edit)
                                      ? newerOpsetFor(*soFar.model(), *query)
                                      : std::nullopt;
            return outcome;
        }
        outcome.warnOfAll(edited->warnings, step);
        if (edited->foundNothing && !options.passesOverIdle) {
            outcome.foundNothing = true;
            outcome.result =
                failure(step.empty() ? fmt::format("'{}' finds nothing to change", describeEdit(edit))
                                     : step + "it finds nothing to change");
            return outcome;
        }
        soFar.steps.push_back(std::make_shared<const Edited>(std::move(*edited)));
    }
    outcome.result = std::move(soFar);
    return outcome;
}

Result<ApplyRule> resolveRule(const QuerySource& source) {
    const Result<GivenQuery> rule = resolveQuery(source);
    if (!rule)
        return errorOf(rule);
    if (const Result<void> usable = checkRule(rule->query); !usable)
        return describedFailure(usable.error(), rule->source);
    return ApplyRule{.rule = rule->source, .title = rule->title};
}

std::string queryAimedAt(const ModelPtr& model, std::vector<NodeId> nodes, const std::string& preferred,
                         const Control& control) {
    const ModelPtr stored = modelAsStored(model);
    const Result<std::vector<NodeId>> found =
        preferred.empty() ? failure({}) : nodesMatching(*stored, preferred, control);
    std::ranges::sort(nodes);
    return found.value_or(std::vector<NodeId>()) == nodes ? preferred : queryForNodes(*stored, nodes);
}

} // namespace opscope
