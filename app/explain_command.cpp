#include "app/commands.h"
#include "core/base/text.h"
#include "core/report/json_report.h"
#include "core/report/text_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

/// By name, or else by id, which may follow a "#".
Result<NodeId> nodeCalled(const Model& model, const std::string& name) {
    std::vector<std::string> namesakes;
    NodeId named;
    NodeId numbered;
    for (const Node& node : model.nodes) {
        const std::string id = model.idText(node.id);
        if (!name.empty() && node.name == name) {
            named = node.id;
            namesakes.push_back("#" + id);
        }
        if (name == id || name == "#" + id)
            numbered = node.id;
    }
    if (namesakes.size() > 1)
        return failure(printable(fmt::format("several nodes are called '{}'; give one's id: {}", name,
                                             fmt::join(namesakes, ", "))));
    if (named || numbered)
        return named ? named : numbered;
    return failure(fmt::format("the model has no node with the name or id '{}'", printable(name)));
}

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
        report.warn("the search for near misses stopped at a limit, so there may be closer ones");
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
