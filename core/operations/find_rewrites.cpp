#include "core/operations/find_rewrites.h"

#include "core/infer/inference.h"
#include "core/match/answer.h"
#include "core/match/find.h"
#include "core/query/parser.h"

#include <algorithm>

namespace opscope {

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
