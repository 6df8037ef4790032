#include "core/operations/rewrite_model.h"

#include "core/compose/type_warnings.h"
#include "core/infer/inference.h"
#include "core/match/answer.h"
#include "core/match/find.h"
#include "core/query/parser.h"

#include <algorithm>

namespace opscope {

WithWarnings<RewrittenModel> rewriteModel(const ModelPtr& model, const Edit& edit, const Control& control) {
    const Result<Query> rule = parseQuery(edit.rule);
    if (!rule)
        return {errorOf(rule)};
    const auto summarize = [&](Edited edited) {
        std::string summary = summaryOf(*model, edited);
        const bool freezingMayHelp =
            !edit.options.freezesInputs &&
            std::ranges::count(edited.passedOver, variableReason, &PassedOver::reason) > 0;
        return RewrittenModel{std::move(edited), std::move(summary), freezingMayHelp};
    };
    WithWarnings<RewrittenModel> rewritten{applyEdit(model, edit, control).map(summarize),
                                           unknownTypeWarnings(*model, *rule)};
    if (rewritten.result)
        rewritten.warnOfAll(rewritten.result->warnings);
    return rewritten;
}

WithWarnings<Matches> findRewrites(const ModelPtr& model, const Query& rule, const RewriteOptions& options,
                                   const Control& control) {
    if (const Result<void> usable = checkRule(rule); !usable)
        return {errorOf(usable)};
    const FindQuery& find = *rule.as<FindQuery>();
    const Strictness strictness = Strictness::ofRule(options.freezesInputs);
    const Result<ModelPtr> general = modelWithAnyVariables(model, options.freezesInputs, control);
    if (!general)
        return {errorOf(general)};
    WithWarnings<Matches> found{findMatches(**general, find, {.strictness = strictness}, control)};
    if (!found.result)
        return found;
    const Result<std::vector<PassedOver>> passedOver =
        lookAlikesOf(Analyses::of(*general), find, strictness, {}, control);
    if (!passedOver)
        return {errorOf(passedOver)};
    found.warnOfAll(passedOverNotices(*model, *passedOver));
    if (!found.result->complete)
        found.warnings.push_back({incompleteNotice(found.result->reachedLimit, found.result->gaps), {}});
    return found;
}

std::vector<QueryFile> rulesAmong(std::span<const LibraryPattern> library) {
    std::vector<QueryFile> rules;
    for (const LibraryPattern& pattern : library) {
        if (!pattern.file || !parseQuery(pattern.file->source()).and_then(checkRule))
            continue;
        if (QueryFile& rule = rules.emplace_back(*pattern.file); rule.title.empty())
            rule.title = pattern.name;
    }
    return rules;
}

} // namespace opscope
