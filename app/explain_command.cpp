#include "app/commands.h"
#include "core/base/text.h"
#include "core/report/json_report.h"
#include "core/report/text_report.h"

namespace opscope {
namespace {

Report explainOne(const ExplainCommandOptions& options) {
    Report report;
    const Result<GivenQuery> query = resolveQuery(options.query);
    if (!query)
        return report.fail(query.error().message);
    const ModelPtr model = report.load(options.model);
    const std::optional<Answer> answer = model ? query->run(*model, report) : std::nullopt;
    if (!answer)
        return report;
    const Result<NodeId> node = options.node ? nodeCalled(*model, *options.node) : NodeId();
    const Result<Explanation> explanation =
        node ? explain(*answer, query->query, query->source, {*node, options.most}) : errorOf(node);
    if (!explanation)
        return report.fail(explanation.error().message);
    if (!explanation->complete && answer->complete())
        report.warn(whyIncomplete(*answer, *explanation));
    report.output = options.json ? explanationJson(*answer, trimmed(query->source), *explanation) + '\n'
                                 : explanationText(*answer, query->source, *explanation);
    report.status =
        explanation->total > 0 || explanation->nodeMatches ? ExitStatus::Done : ExitStatus::NothingFound;
    return report;
}

} // namespace

ExitStatus runExplain(const ExplainCommandOptions& options) {
    return explainOne(options).print();
}

} // namespace opscope
