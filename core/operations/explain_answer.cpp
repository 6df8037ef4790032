#include "core/operations/explain_answer.h"

#include "core/operations/picking.h"

namespace opscope {

WithWarnings<Explanation> explainAnswer(const Answer& answer, const GivenQuery& query,
                                        const ExplainAnswerOptions& options, const Control& control) {
    const auto* name = std::get_if<std::string>(&options.node);
    const Result<NodeId> node =
        name != nullptr ? nodeCalled(answer.model(), *name) : std::get<NodeId>(options.node);
    if (!node)
        return {errorOf(node)};
    WithWarnings<Explanation> explained{
        explain(answer, query.query, query.source, {*node, options.most}, control)};
    // An answer that is incomplete says so itself.
    if (explained.result && !explained.result->complete && answer.complete())
        explained.warnings.push_back({whyIncomplete(answer, *explained.result), {}});
    return explained;
}

} // namespace opscope
