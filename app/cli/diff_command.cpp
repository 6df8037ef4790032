#include "app/cli/offscreen_application.h"
#include "app/cli/subcommand.h"
#include "app/options/measure_options.h"
#include "core/readout/diff_report.h"
#include "ui/figures/error_chart.h"

#include <future>

namespace opscope {
namespace {

constexpr const char* diffExamples = R"(Examples:
  opscope diff model.onnx fused.onnx
  opscope diff model.onnx --optimized
  opscope diff model.onnx quantized.onnx --values --feeds inputs.npz --chart error.svg
  opscope diff old.onnx new.onnx --json

Exit status: 0 the same, 1 different, 2 an error.)";

struct DiffArguments {
    std::string a;
    std::optional<std::string> b;
    SizeOptions sizes;
    MeasureFlags measures;
    std::optional<std::string> chart;
    bool json = false;
};

void addDiffOptions(CLI::App& command, DiffArguments& options) {
    command.add_option("A", options.a, "An ONNX file")->required();
    CLI::Option* b = command.add_option("B", options.b, "Another")->option_text("TEXT");
    command
        .add_flag("--optimized", options.measures.againstOptimized,
                  "In place of B, what ONNX Runtime's optimizer makes of A")
        ->excludes(b)
        ->option_text(" ");
    CLI::Option* values = command.add_flag("--values", options.measures.runs,
                                           "Run both, and compare the values that correspond");
    addToleranceOptions(command, options.measures.tolerances);
    command.add_option("--chart", options.chart, "Draw the error along the depth, as .svg, .png or .pdf")
        ->needs(values)
        ->option_text("FILE");
    command.add_flag("--json", options.json, "One JSON object on one line");
    addSizeOptions(command, options.sizes);
    addFeedOptions(command, options.measures);
}

Report diffModels(const DiffArguments& arguments, char* program) {
    Report report;
    MeasureFlags flags = arguments.measures;
    if (!arguments.b && !flags.againstOptimized)
        return report.fail("diff needs a second model, or --optimized");
    Report ofB;
    auto loadingB =
        std::async(std::launch::async, [&] { return arguments.b ? ofB.load(*arguments.b, {}) : nullptr; });
    const ModelPtr a = report.load(arguments.a, arguments.sizes);
    flags.againstModel = loadingB.get();
    report.messages += ofB.messages;
    report.status = std::max(report.status, ofB.status);
    const std::optional<Measured> measured =
        report.status == ExitStatus::Done ? measureAndReport(a, flags, report) : std::nullopt;
    if (!measured)
        return report;
    const Comparison& comparison = *measured->comparison;
    const ComparedValues* values = measured->values.get();
    report.output = arguments.json ? diffJson(comparison, values) + '\n' : diffText(comparison, values);
    report.status = comparison.isSame() && (values == nullptr || !values->firstDivergence)
                        ? ExitStatus::Done
                        : ExitStatus::NothingFound;
    if (!arguments.chart)
        return report;
    const OffscreenApplication application(program);
    const Result<void> saved =
        requireFont().and_then([&] { return ErrorChart(comparison, *values).save(*arguments.chart); });
    return saved ? report : report.fail(saved.error().message);
}

const Subcommand diffCommand({.place = 17,
                              .name = "diff",
                              .summary = "Compare two models by structure and weights, and by their values",
                              .typicalUse = "opscope diff model.onnx fused.onnx",
                              .examples = diffExamples},
                             addDiffOptions, [](const DiffArguments& arguments, char* program) {
                                 return diffModels(arguments, program).print();
                             });

} // namespace
} // namespace opscope
