#include "core/edit/aiming.h"

#include "core/base/text.h"
#include "core/graph/nesting.h"
#include "core/match/answer.h"
#include "core/query/parser.h"
#include "core/transform/rewrite.h"

#include <fmt/format.h>

namespace opscope {

Result<std::vector<NodeId>> nodesMatching(const Model& model, const std::string& query,
                                          const Control& control) {
    const Result<Query> parsed = parseQuery(query);
    if (!parsed)
        return failure("in the query, " + describe(parsed.error(), query));
    if (checkRule(*parsed))
        return failure("the query is a rule, and this step takes one without 'replace'");
    const Result<Answer> answer = Answer::run(model, *parsed, control);
    if (!answer)
        return control.stopped() ? cancelled() : failure(answer.error().message);
    if (!answer->complete())
        return failure(answer->whyIncomplete());
    std::vector<NodeId> nodes = answer->nodes();
    std::ranges::sort(nodes);
    return nodes;
}

bool isInlinable(const Model& model, NodeId node) {
    return model[node].op->function && outermostGraph(model, model[node].graph) == mainGraphId;
}

std::vector<ValueId> valuesCalled(const Model& model, const std::string& name,
                                  const std::optional<std::string>& graph) {
    std::vector<ValueId> found;
    for (const Value& value : model.values) {
        if (value.name == name && !value.outer && (!graph || model[value.graph].idPrefix == *graph))
            found.push_back(value.id);
    }
    const auto inMain = std::ranges::find(found, mainGraphId, [&](ValueId id) { return model[id].graph; });
    return inMain != found.end() ? std::vector{*inMain} : found;
}

Result<ValueId> valueCalled(const Model& model, const std::string& name) {
    const std::vector<ValueId> named = valuesCalled(model, name);
    return named.empty() ? Result<ValueId>(noSuchValue(model, name)) : named.front();
}

tl::unexpected<Error> noSuchValue(const Model& model, const std::string& name, std::string_view what) {
    std::vector<std::string> names;
    std::ranges::transform(model.values, std::back_inserter(names), &Value::name);
    const std::string_view nearest = nearestName(name, names);
    return failure(printable(fmt::format(
        "the model has no {} '{}'{}", what, name,
        nearest.empty() || nearest == name ? "" : fmt::format("; the nearest name is '{}'", nearest))));
}

} // namespace opscope
