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

Result<std::string> withPaths(const Walk& walk, const GivenQuery& query, const MatchOptions& options) {
    constexpr std::size_t pathsInJson = 100;
    constexpr std::size_t pathsInText = 10;
    const bool json = options.format == Format::Json;
    return PathIndex::build(walk).and_then([&](const PathIndex& index) {
        return index.paths(0, options.paths.value_or(json ? pathsInJson : pathsInText))
            .map([&](const std::vector<Path>& paths) {
                return json ? walkJson(walk, trimmed(query.source), index.count(), paths) + '\n'
                            : walkText(walk, index.count(), paths);
            });
    });
}

Result<std::string> outputOf(const Walk& walk, const GivenQuery& query, const MatchOptions& options) {
    const Model& model = walk.model();
    const bool several = options.models.size() > 1;
    switch (options.format) {
    case Format::Count: return labelled(model, fmt::format("{}\n", walk.opset().size()), several);
    case Format::Names: return labelled(model, nameList(model, walk.opset(), NameFormat::Text), several);
    case Format::Python: {
        std::string list = nameList(model, walk.opset(), NameFormat::Python);
        return several ? list.insert(list.size() - 1, "  # " + printable(model.path.string())) : list;
    }
    case Format::Csv:
        return several ? csvRowsWithModel(model, walk.opset())
                       : nameList(model, walk.opset(), NameFormat::Csv);
    default: return withPaths(walk, query, options);
    }
}

Report matchOne(const std::string& path, const GivenQuery& query, const MatchOptions& options) {
    Report report;
    const ModelPtr model = report.load(path);
    const std::optional<Walk> walk = model ? query.run(*model, report) : std::nullopt;
    if (!walk)
        return report;
    const Result<std::string> output = outputOf(*walk, query, options);
    if (!output)
        return report.fail(output.error().message);
    report.output = *output;
    if (walk->opset().empty() && options.format == Format::Text) {
        const WalkRules rules = rulesOf(*model, query.query.walk());
        const auto why = [&](const Acceptance& accepted) { return whyEmpty(*model, rules, accepted); };
        report.output += "  " + countAccepted(*model, rules).and_then(why).value_or("") + '\n';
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
