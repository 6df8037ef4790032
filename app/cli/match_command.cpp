#include "app/cli/in_order.h"
#include "app/cli/query_options.h"
#include "app/cli/subcommand.h"
#include "core/base/text.h"
#include "core/report/json_report.h"
#include "core/report/name_list.h"
#include "core/report/text_report.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* matchExamples = R"(Examples:
  opscope match model.onnx -q "from Conv through none to BatchNormalization"
  opscope match *.onnx -q "from Conv and attr.group > 1 through none" --count
  opscope match model.onnx -q 'find Mul($a, Sigmoid($a))' --json
  opscope match model.onnx -p attention --count
  opscope match model.onnx -f query.opq --json --paths 5
  opscope match model.onnx --sp "lambda x: x.fan_in > 1" --ep Conv --python

Exit status: 0 found, 1 nothing found, 2 an error.)";

struct MatchArguments {
    enum class Format : std::uint8_t { Text, Json, Names, Python, Csv, Count };

    std::vector<std::string> models;
    SizeOptions sizes;
    QueryOptions query;
    Format format = Format::Text;
    std::optional<std::size_t> paths;
};

void addMatchOptions(CLI::App& command, MatchArguments& options) {
    using Format = MatchArguments::Format;
    command.add_option("MODEL", options.models, "ONNX files")->required();
    addQueryOptions(command, options.query);
    addSizeOptions(command, options.sizes);
    std::vector<CLI::Option*> formats;
    const auto addFormat = [&](const char* flag, Format format, const char* help) {
        CLI::Option* option =
            command.add_flag_callback(
                       flag, [&options, format] { options.format = format; }, help)
                ->option_text(" ")
                ->group("Output");
        for (CLI::Option* other : formats)
            option->excludes(other);
        formats.push_back(option);
    };
    addFormat("--json", Format::Json, "One JSON object on one line for each model");
    addFormat("--names", Format::Names, "Node names, one on each line");
    addFormat("--python", Format::Python, "Node names as a Python list");
    addFormat("--csv", Format::Csv, "A table of id, name and type");
    addFormat("--count", Format::Count, "The number of matches, or of nodes for a walk or a search");
    command.add_option("--paths", options.paths, "How many paths to list (default: 10, in JSON 100)")
        ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""))
        ->type_name("N")
        ->group("Output");
}

using Format = MatchArguments::Format;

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

/// Only the text and the JSON tell of a walk's paths, so the other formats do not count them.
MatchOptions matchOptionsOf(const MatchArguments& options) {
    constexpr std::size_t pathsInJson = 100;
    constexpr std::size_t pathsInText = 10;
    switch (options.format) {
    case Format::Text: return {.explainsEmpty = true, .paths = options.paths.value_or(pathsInText)};
    case Format::Json: return {.paths = options.paths.value_or(pathsInJson)};
    default: return {};
    }
}

std::string matchedAsJson(const Matched& matched, std::string_view query) {
    return matched.pathIndex
               ? answerJson(*matched.answer, query, matched.pathIndex->count(), matched.firstPaths)
               : answerJson(*matched.answer, query);
}

std::string matchedAsText(const Matched& matched) {
    const Answer& answer = *matched.answer;
    std::string text = matched.pathIndex ? walkText(answer, matched.pathIndex->count(), matched.firstPaths)
                                         : answerText(answer);
    if (answer.count() == 0 && answer.complete() && (answer.cone() == nullptr || answer.cone()->ends.empty()))
        text +=
            fmt::format("  {}\n", answer.walk() != nullptr ? matched.whyEmpty
                                                           : "'opscope explain' shows what comes closest.");
    return text;
}

std::string outputOf(const Matched& matched, const GivenQuery& query, const MatchArguments& options) {
    const Answer& answer = *matched.answer;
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
    case Format::Json: return matchedAsJson(matched, trimmed(query.source)) + '\n';
    default: return matchedAsText(matched);
    }
}

Report matchOne(const std::string& path, const GivenQuery& query, const MatchArguments& options) {
    Report report;
    const ModelPtr model = report.load(path, options.sizes);
    if (!model)
        return report;
    if (const std::optional<Matched> matched = matchAndReport(model, query, report, matchOptionsOf(options)))
        report.output = outputOf(*matched, query, options);
    return report;
}

ExitStatus runMatch(const MatchArguments& options) {
    const Result<GivenQuery> query = resolveQuery(options.query);
    if (!query)
        return Report().fail(query.error().message).print();
    if (options.format == Format::Csv && options.models.size() > 1)
        Report{.output = csvHeaderWithModel()}.print();
    return reportInOrder(options.models,
                         [&](const std::string& path) { return matchOne(path, *query, options); });
}

const Subcommand matchCommand({.place = 20,
                               .name = "match",
                               .summary = "Answer a query about one or more models",
                               .typicalUse = "opscope match model.onnx -q \"from MatMul to Softmax\" --names",
                               .examples = matchExamples},
                              addMatchOptions, runMatch);

} // namespace
} // namespace opscope
