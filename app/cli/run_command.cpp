#include "app/cli/subcommand.h"
#include "app/console/interruption.h"
#include "app/options/measure_options.h"
#include "core/base/text.h"
#include "core/measure/npy.h"
#include "core/readout/run_report.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* runExamples = R"(Examples:
  opscope run model.onnx
  opscope run model.onnx --dim batch=2 --dim seq=128 --time
  opscope run model.onnx --feeds inputs.npz --as float16
  opscope run model.onnx --feed image=cat.npy --save logits=logits.npy --json

Exit status: 0 it ran, 1 a NaN or an infinity reaches an output, 2 an error.)";

struct RunArguments {
    std::string model;
    SizeOptions sizes;
    MeasureFlags measures{.runs = true};
    /// Each "VALUE=FILE".
    std::vector<std::string> saves;
    bool json = false;
};

void addRunOptions(CLI::App& command, RunArguments& options) {
    command.add_option("MODEL", options.model, "An ONNX file")->required();
    command.add_flag("--time", options.measures.times, "Also time each kernel, in optimized runs");
    command.add_option("--save", options.saves, "Write a value's tensor as NumPy does")
        ->allow_extra_args(false)
        ->option_text("VALUE=FILE.npy");
    command.add_flag("--json", options.json, "One JSON object on one line");
    addSizeOptions(command, options.sizes);
    addFeedOptions(command, options.measures);
}

/// Adds the values to `run`, and gives their files.
Result<std::vector<std::string>> planSaves(const Model& model, const std::vector<std::string>& entries,
                                           RunOptions& run) {
    std::map<std::string, ValueId> values;
    for (const Value& value : entries.empty() ? std::span<const Value>() : model.values) {
        if (value.graph == mainGraphId)
            values.emplace(value.name, value.id);
    }
    std::vector<std::string> files;
    for (const std::string& entry : entries) {
        const auto split =
            splitNameAndFile(entry, "--save", [&](const std::string& name, const std::string& /*file*/) {
                return values.contains(name);
            });
        if (!split)
            return errorOf(split);
        const auto& [name, file] = *split;
        if (!values.contains(name)) {
            std::vector<std::string> names;
            for (const auto& known : values)
                names.push_back(known.first);
            return failure(fmt::format("the main graph has no value '{}' to save; the nearest is '{}'",
                                       printable(name), printable(nearestName(name, names))));
        }
        if (std::ranges::count(files, file) > 0)
            return failure(fmt::format("--save names {} twice", printable(file)));
        run.kept.push_back(values[name]);
        files.push_back(file);
    }
    return files;
}

Report runOnce(const RunArguments& arguments) {
    Report report;
    Result<MeasureOptions> options = arguments.measures.options();
    if (!options)
        return report.fail(options.error().message);
    const ModelPtr model = report.load(arguments.model, arguments.sizes);
    if (!model)
        return report;
    const Result<std::vector<std::string>> files = planSaves(*model, arguments.saves, options->run);
    const std::optional<Measured> measured =
        measureAndReport(model, files ? options : errorOf(files), report);
    if (!measured)
        return report;
    const Run& run = *measured->run;
    report.output = arguments.json ? runJson(run) + '\n' : runText(run);
    report.status = run.hasTrouble() ? ExitStatus::NothingFound : ExitStatus::Done;
    for (std::size_t place = 0; place < files->size(); ++place) {
        if (const Result<void> saved =
                saveNpy(*model, run.tensors[place], (*files)[place], interruptibleWriting());
            !saved)
            report.fail(saved.error().message);
    }
    return report;
}

const Subcommand
    runCommand({.place = 16,
                .name = "run",
                .summary = "Run a model: every value's range, the first NaN, the slowest kernels",
                .typicalUse = "opscope run model.onnx --time",
                .examples = runExamples},
               addRunOptions, [](const RunArguments& arguments) { return runOnce(arguments).print(); });

} // namespace
} // namespace opscope
