#include "app/commands.h"
#include "app/in_order.h"
#include "core/base/text.h"
#include "core/match/acceptance.h"
#include "core/match/path_index.h"
#include "core/report/json_report.h"
#include "core/report/name_list.h"
#include "core/report/text_report.h"

#include <fmt/format.h>

namespace opscope {
namespace {

using Format = MatchOptions::Format;

/// With several models, each line says whose it is, as grep's do.
std::string labelled(const Model& model, std::string_view lines, bool several) {
    if (!several)
        return std::string(lines);
    std::string text;
    for (std::size_t end = 0; !lines.empty(); lines.remove_prefix(end)) {
        end = lines.find('\n') + 1;
        text += fmt::format("{}:{}", printable(model.path.string()), lines.substr(0, end));
    }
    return text;
}

Result<std::string> inFull(const Answer& answer, const GivenQuery& query, const MatchOptions& options) {
    constexpr std::size_t pathsInJson = 100;
    constexpr std::size_t pathsInText = 10;
    const bool json = options.format == Format::Json;
    if (answer.walk() == nullptr)
        return json ? answerJson(answer, trimmed(query.source)) + '\n' : answerText(answer);
    return PathIndex::build(*answer.walk()).and_then([&](const PathIndex& index) {
        return index.paths(0, options.paths.value_or(json ? pathsInJson : pathsInText))
            .map([&](const std::vector<Path>& paths) {
                return json ? answerJson(answer, trimmed(query.source), index.count(), paths) + '\n'
                            : walkText(answer, index.count(), paths);
            });
    });
}

Result<std::string> outputOf(const Answer& answer, const GivenQuery& query, const MatchOptions& options) {
    const Model& model = answer.model();
    const bool several = options.models.size() > 1;
    switch (options.format) {
    case Format::Count: return labelled(model, fmt::format("{}\n", answer.count()), several);
    case Format::Names: return labelled(model, nameList(model, answer.nodes(), NameFormat::Text), several);
    case Format::Python: {
        std::string list = nameList(model, answer.nodes(), NameFormat::Python);
        return several ? list.insert(list.size() - 1, "  # " + printable(model.path.string())) : list;
    }
    case Format::Csv:
        return several ? csvRowsWithModel(model, answer.nodes())
                       : nameList(model, answer.nodes(), NameFormat::Csv);
    default: return inFull(answer, query, options);
    }
}

Report matchOne(const std::string& path, const GivenQuery& query, const MatchOptions& options) {
    Report report;
    const ModelPtr model = report.load(path);
    const std::optional<Answer> answer = model ? query.run(*model, report) : std::nullopt;
    if (!answer)
        return report;
    const Result<std::string> output = outputOf(*answer, query, options);
    if (!output)
        return report.fail(output.error().message);
    report.output = *output;
    if (answer->count() > 0 || options.format != Format::Text || !answer->complete())
        return report;
    if (const auto* walk = query.query.as<WalkQuery>()) {
        const WalkRules rules = rulesOf(*model, *walk);
        const auto why = [&](const Acceptance& accepted) { return whyEmpty(*model, rules, accepted); };
        report.output += "  " + countAccepted(*model, rules).and_then(why).value_or("") + '\n';
    } else {
        report.output += "  'opscope explain' shows what comes closest.\n";
    }
    return report;
}

} // namespace

ExitStatus runMatch(const MatchOptions& options) {
    const Result<GivenQuery> query = resolveQuery(options.query);
    if (!query)
        return Report().fail(query.error().message).print();
    if (options.format == Format::Csv && options.models.size() > 1)
        Report{.output = csvHeaderWithModel()}.print();
    return reportInOrder(options.models,
                         [&](const std::string& path) { return matchOne(path, *query, options); });
}

} // namespace opscope
