#include "app/cli/subcommand.h"
#include "app/options/measure_options.h"
#include "app/options/query_options.h"
#include "core/operations/sum_up.h"
#include "core/report/cost_report.h"

namespace opscope {
namespace {

constexpr const char* costsExamples = R"(Examples:
  opscope costs model.onnx
  opscope costs model.onnx --dim batch=1 --dim seq=128 --by scope --csv
  opscope costs model.onnx -p attention --json

Exit status: 0 done, 1 the query matches nothing, 2 an error.)";

struct CostsArguments {
    std::string model;
    QueryOptions query;
    MeasureFlags measures;
    SizeOptions sizes;
    std::string by = "type";
    bool json = false;
    bool csv = false;
};

void addCostsOptions(CLI::App& command, CostsArguments& options) {
    command.add_option("MODEL", options.model, "An ONNX file")->required();
    addQueryOptions(command, options.query);
    addSizeOptions(command, options.sizes);
    addMeasureOptions(command, options.measures);
    command.add_option("--by", options.by, "What each row sums (default: type)")
        ->transform(CLI::IsMember({"type", "scope", "node"}, CLI::ignore_case))
        ->option_text("type|scope|node");
    CLI::Option* json = command.add_flag("--json", options.json, "One JSON object on one line");
    command.add_flag("--csv", options.csv, "The rows as a table")->excludes(json)->option_text(" ");
    json->option_text(" ");
}

Report reportCosts(const CostsArguments& options) {
    Report report;
    const Result<GivenQuery> query = options.query.given() ? resolveQuery(options.query) : GivenQuery();
    if (!query)
        return report.fail(query.error().message);
    const AnalysesPtr analyses = loadMeasured(options.model, options.sizes, options.measures, report);
    const std::optional<Matched> matched =
        analyses && options.query.given() ? matchAndReport(analyses, *query, report) : std::nullopt;
    if (report.status == ExitStatus::Error)
        return report;
    if (report.status == ExitStatus::NothingFound)
        report.warn("nothing matches");

    const RowsBy by = rowsByNamed(options.by).value();
    const ModelPtr& model = analyses->model();
    const Breakdown breakdown = addUpCosts(*analyses, matched ? matched->answer.get() : nullptr, by).value();
    report.output = options.json ? costsJson(*model, breakdown, by) + '\n'
                                 : (options.csv ? costsCsv : costsText)(*model, breakdown, by);
    return report;
}

ExitStatus runCosts(const CostsArguments& options) {
    return reportCosts(options).print();
}

const Subcommand costsCommand({.place = 14,
                               .name = "costs",
                               .summary = "Add up parameters, multiply-adds and memory",
                               .typicalUse = "opscope costs model.onnx --by scope",
                               .examples = costsExamples},
                              addCostsOptions, runCosts);

} // namespace

} // namespace opscope
