#include "core/base/text.h"
#include "core/convert/inlining.h"
#include "core/convert/opset_conversion.h"
#include "core/edit/changes.h"
#include "core/graph/nesting.h"
#include "core/transform/replacement.h"

#include <fmt/format.h>

namespace opscope {

Result<Edited> make(const ModelPtr& model, const ConvertOpset& edit, const Control& control) {
    if (std::ranges::all_of(
            model->graphs, [&](const Graph& graph) { return opsetIn(*model, graph.id, "") == edit.version; }))
        return unchanged(model, fmt::format("The model is at opset {} already", edit.version));
    Result<OpsetConversion> conversion = convertOpset(model, edit.version, control);
    if (!conversion)
        return errorOf(conversion);
    const std::string summary = conversion->rewritten == 0
                                    ? "Converted, and no node had to change"
                                    : "Converted, and rewrote " + counted(conversion->rewritten, "node");
    return realize(std::move(conversion->blueprint), summary, control)
        .and_then([&](Edited edited) -> Result<Edited> {
            edited.warnings.insert(edited.warnings.end(), conversion->warnings.begin(),
                                   conversion->warnings.end());
            std::vector<ValueId> suspects;
            for (const ValueId constant : conversion->absorbed)
                suspects.push_back(edited.correspondence.of(constant));
            std::erase(suspects, ValueId());
            Blueprint pruned = withoutUnread({edited.model()}, suspects);
            return pruned.droppedValues.empty() ? std::move(edited)
                                                : realizeNext(edited, std::move(pruned), control);
        })
        .and_then([&](Edited edited) {
            return prefixed(fmt::format("at opset {}, ", edit.version),
                            refuseFaults(std::move(edited), conversion->affected, control));
        });
}

Result<Edited> make(const ModelPtr& model, const InlineCalls& edit, const Control& control) {
    Result<std::vector<NodeId>> calls =
        edit.query.empty() ? std::vector<NodeId>() : nodesMatching(*model, edit.query, control);
    if (!calls)
        return errorOf(calls);
    if (edit.query.empty())
        std::ranges::transform(model->nodes, std::back_inserter(*calls), &Node::id);
    std::erase_if(*calls, [&](NodeId id) { return !isInlinable(*model, id); });
    if (calls->empty())
        return edit.query.empty() ? unchanged(model, "The model calls no local function")
                                  : nothingFound(model, "No call outside of a function matches");
    return inlineCalls(model, *calls, control)
        .and_then([&](Blueprint blueprint) {
            return realize(std::move(blueprint), "Inlined " + counted(calls->size(), "call"), control);
        })
        .and_then([&](Edited edited) { return refuseFaults(std::move(edited), {}, control); });
}

} // namespace opscope
