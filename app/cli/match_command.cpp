#include "app/cli/subcommand.h"
#include "app/console/in_order.h"
#include "app/options/measure_options.h"
#include "app/options/query_options.h"
#include "core/base/text.h"
#include "core/operations/tabulate_answer.h"
#include "core/report/csv.h"
#include "core/report/json_report.h"
#include "core/report/table_report.h"
#include "core/report/text_report.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* matchExamples = R"(Examples:
  opscope match model.onnx -q "from Conv through none to BatchNormalization"
  opscope match *.onnx -q "from Conv and attr.group > 1 through none" --count
  opscope match model.onnx -q 'find Mul($a, Sigmoid($a))' --json
  opscope match model.onnx -p attention --count
  opscope match model.onnx -q "from Conv to Add" --role start --column attr.strides,shape --csv
  opscope match model.onnx -f query.opq --json --paths 5
  opscope match model.onnx --sp "lambda x: x.fan_in > 1" --ep Conv --python

Exit status: 0 found, 1 nothing found, 2 an error.)";

struct MatchArguments {
    enum class Format : std::uint8_t { Text, Json, Names, Python, Csv, Count };

    std::vector<std::string> models;
    SizeOptions sizes;
    QueryOptions query;
    MeasureFlags measures;
    Format format = Format::Text;
    std::optional<std::size_t> paths;
    std::optional<std::string> role;
    std::vector<std::string> columns;

    bool choosesRows() const { return role || !columns.empty(); }
};

void addMatchOptions(CLI::App& command, MatchArguments& options) {
    using Format = MatchArguments::Format;
    command.add_option("MODEL", options.models, "ONNX files")->required();
    addQueryOptions(command, options.query);
    addSizeOptions(command, options.sizes);
    addMeasureOptions(command, options.measures);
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
        return option;
    };
    addFormat("--json", Format::Json, "One JSON object on one line for each model");
    CLI::Option* names = addFormat("--names", Format::Names, "Node names, one on each line");
    CLI::Option* python = addFormat("--python", Format::Python, "Node names as a Python list");
    addFormat("--csv", Format::Csv, "A table of id, name and type");
    CLI::Option* count =
        addFormat("--count", Format::Count, "The number of matches, or of nodes for a walk or a search");
    command.add_option("--paths", options.paths, "How many paths to list (default: 10, in JSON 100)")
        ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""))
        ->type_name("N")
        ->group("Output");
    command
        .add_option("--role", options.role,
                    "Only those in this role: start, relay, end, root, a graph's node or a label")
        ->option_text("ROLE")
        ->group("Output");
    command
        .add_option("--column", options.columns,
                    "Add columns for fields, such as fan_out, attr.group or the first output's shape")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->excludes(names, python, count)
        ->option_text("FIELD,...")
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
    case Format::Text:
        return options.choosesRows()
                   ? MatchOptions()
                   : MatchOptions{.explainsEmpty = true, .paths = options.paths.value_or(pathsInText)};
    case Format::Json: return {.paths = options.paths.value_or(pathsInJson)};
    default: return {};
    }
}

/// Nothing here can fail, since nothing cancels it.
AlikeGroups alikeIn(const Matched& matched) {
    if (!matched.pathIndex)
        return gatherMatches(*matched.answer).value();
    return matched.pathIndex->count() > mostListedPaths
               ? AlikeGroups()
               : gatherPaths(matched.answer->model(), listPaths(*matched.pathIndex).value()).value();
}

std::string matchedAsText(const Matched& matched) {
    const Answer& answer = *matched.answer;
    std::string text = matched.pathIndex ? walkText(answer, matched.pathIndex->count(), matched.firstPaths)
                                         : answerText(answer);
    if (const std::string alike = alikeText(alikeIn(matched)); !alike.empty())
        text += fmt::format("\nBy structure: {}\n", alike);
    if (answer.count() == 0 && answer.complete() && (answer.cone() == nullptr || answer.cone()->ends.empty()))
        text +=
            fmt::format("  {}\n", answer.walk() != nullptr ? matched.whyEmpty
                                                           : "'opscope explain' shows what comes closest.");
    return text;
}

std::string rowsAsText(const ResultTable& table) {
    return fmt::format("{}: {}{}\n{}", printable(table.model().path.string()),
                       counted(table.rowCount(), "row"), table.answer()->complete() ? "" : " (incomplete)",
                       table.rowCount() > 0 ? '\n' + alignedText(table) : "");
}

ResultTable csvColumnsOf(const ResultTable& table) {
    using Kind = ResultTable::Heading::Kind;
    return table.only({Kind::Id, Kind::Name, Kind::Type, Kind::Field});
}

std::string outputOf(const Matched& matched, const ResultTable& table, const GivenQuery& query,
                     const MatchArguments& options) {
    const Answer& answer = *matched.answer;
    const Model& model = answer.model();
    const bool several = options.models.size() > 1;
    const auto whole = [](const ResultTable& rows, TableFormat format) {
        return tableReport(rows, allRowsOf(rows), format).value();
    };
    switch (options.format) {
    case Format::Count:
        return labelled(model, fmt::format("{}\n", options.role ? table.rowCount() : answer.count()),
                        several);
    case Format::Names: return labelled(model, whole(table, TableFormat::Names), several);
    case Format::Python: {
        std::string list = whole(table, TableFormat::Python);
        return several ? list.insert(list.size() - 1, "  # " + printable(model.path.string())) : list;
    }
    case Format::Csv:
        return several ? csvRowsWithModel(csvColumnsOf(table)) : whole(csvColumnsOf(table), TableFormat::Csv);
    case Format::Json:
        return answerJson(answer, trimmed(query.source),
                          {matched.pathIndex ? matched.pathIndex->count() : 0, matched.firstPaths,
                           alikeIn(matched), options.choosesRows() ? &table : nullptr}) +
               '\n';
    default: return options.choosesRows() ? rowsAsText(table) : matchedAsText(matched);
    }
}

Report matchOne(const std::string& path, const GivenQuery& query, const std::vector<FieldColumn>& columns,
                const MatchArguments& options) {
    Report report;
    const AnalysesPtr analyses = loadMeasured(path, options.sizes, options.measures, report);
    const std::optional<Matched> matched =
        analyses ? matchAndReport(analyses, query, report, matchOptionsOf(options)) : std::nullopt;
    if (!matched)
        return report;
    const Result<ResultTable> table = tabulateAnswer(matched->answer, options.role, columns);
    if (!table)
        return report.fail(table.error().message);
    if (options.role && table->rowCount() == 0)
        report.status = ExitStatus::NothingFound;
    report.output = outputOf(*matched, *table, query, options);
    return report;
}

ExitStatus runMatch(const MatchArguments& options) {
    const Result<GivenQuery> query = resolveQuery(options.query);
    if (!query)
        return Report().fail(query.error().message).print();
    const Result<std::vector<FieldColumn>> columns = columnsNamed(options.columns);
    if (!columns)
        return Report().fail(columns.error().message).print();
    if (options.format == Format::Csv && options.models.size() > 1) {
        std::string header = "model,id,name,type";
        for (const FieldColumn& column : *columns)
            header += ',' + csvCell(column.name);
        Report{.output = header + '\n'}.print();
    }
    return reportInOrder(options.models,
                         [&](const std::string& path) { return matchOne(path, *query, *columns, options); });
}

const Subcommand matchCommand({.place = 20,
                               .name = "match",
                               .summary = "Answer a query about one or more models",
                               .typicalUse = "opscope match model.onnx -q \"from MatMul to Softmax\" --names",
                               .examples = matchExamples},
                              addMatchOptions, runMatch);

} // namespace
} // namespace opscope
