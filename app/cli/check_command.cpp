#include "app/cli/subcommand.h"
#include "app/console/in_order.h"
#include "core/check/diagnosis.h"
#include "core/report/problem_report.h"

namespace opscope {
namespace {

constexpr const char* checkExamples = R"(Examples:
  opscope check model.onnx
  opscope check *.onnx --json
  opscope check model.onnx --dim batch=8

Exit status: 0 no model has an error, 1 one has, 2 one cannot be read.)";

struct CheckArguments {
    std::vector<std::string> models;
    SizeOptions sizes;
    bool json = false;
};

void addCheckOptions(CLI::App& command, CheckArguments& options) {
    command.add_option("MODEL", options.models, "ONNX files")->required();
    addSizeOptions(command, options.sizes);
    command.add_flag("--json", options.json, "One JSON object on one line for each model");
}

Report checkOne(const std::string& path, const CheckArguments& options) {
    Report report;
    const ModelPtr model = report.load(path, options.sizes, ModelWarning::Kind::MissingData);
    if (!model)
        return report;
    const std::vector<Problem> problems = examine(*model).value().problems;
    if (std::ranges::count(problems, Problem::Severity::Error, &Problem::severity) > 0)
        report.status = ExitStatus::NothingFound;
    report.output = options.json ? problemsJson(*model, problems) + '\n' : problemsText(*model, problems);
    return report;
}

ExitStatus runCheck(const CheckArguments& options) {
    return reportInOrder(
        options.models, [&](const std::string& path) { return checkOne(path, options); }, Success::OfAll);
}

const Subcommand checkCommand({.place = 16,
                               .name = "check",
                               .summary = "List what is wrong with a model",
                               .typicalUse = "opscope check model.onnx",
                               .examples = checkExamples},
                              addCheckOptions, runCheck);

} // namespace

} // namespace opscope
