#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/query/parser.h"
#include "core/transform/assignment.h"

namespace opscope {

Result<Edited> make(const ModelPtr& model, const ApplyRule& edit, const Control& control) {
    const Result<Query> rule = parseQuery(edit.rule);
    if (const Result<void> usable = rule.and_then(checkRule); !usable)
        return failure(describe(usable.error(), edit.rule));
    ApplyRule stored = edit;
    RewriteOptions options = edit.options;
    if (options.only && options.only.index >= model->nodes.size())
        return failure("the edit is about a node that this model does not have");
    if (options.only) {
        stored.at = queryForNodes(*model, {&options.only, 1});
        stored.options.only = {};
    } else if (!edit.at.empty()) {
        const Result<std::vector<NodeId>> roots = nodesMatching(*model, edit.at, control);
        if (!roots || roots->empty())
            return roots.map([&](const auto&) { return nothingFound(model, "The model lacks that node"); });
        if (roots->size() > 1)
            return failure("it is about one node, and the model has " + counted(roots->size(), "such node"));
        options.only = roots->front();
    }
    return rewrite(model, *rule, options, control).map([&](Rewritten result) {
        return Edited{Correspondence::byOrigins(model, result.model, result.origins),
                      summaryOf(*model, result),
                      std::move(result.warnings),
                      stored,
                      result.replaced == 0,
                      !options.freezesInputs &&
                          std::ranges::count(result.passedOver, variableReason, &PassedOver::reason) > 0};
    });
}

} // namespace opscope
