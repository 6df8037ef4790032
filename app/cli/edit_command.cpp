#include "app/cli/subcommand.h"
#include "app/console/interruption.h"
#include "app/options/step_options.h"
#include "app/options/writing_options.h"
#include "core/edit/steps_file.h"
#include "core/operations/edit_model.h"
#include "core/operations/verify_model.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* editExamples = R"(Steps apply in the order given.

Examples:
  opscope edit model.onnx --dim batch=1 --dim seq=128 --fold-shapes -o fixed.onnx
  opscope edit model.onnx --rename input.1=image --bypass 'find Dropout' --verify -o clean.onnx
  opscope edit model.onnx --opset 20 --rewrite fuse-layer-norm --rewrite fuse-gelu --verify -o fused.onnx
  opscope edit model.onnx --set 'find LeakyRelu' alpha=0.2 -o leaky.onnx
  opscope edit next.onnx --steps model.opsteps -o next.edited.onnx

Exit status: 0 written, 1 a query finds nothing to change, 2 an error or outputs that differ.)";

struct EditArguments : WritingOptions {
    StepFlags steps;
    std::optional<std::string> stepsFile;
};

void addEditOptions(CLI::App& command, EditArguments& options) {
    addWritingOptions(command, options, "The new model", "FILE");
    command.add_option("--save-steps", options.stepsFile, "Also write the steps, for --steps")
        ->option_text("FILE");
    addStepFlags(command, options.steps);
    addFeedOptions(command, options.measures);
}

Report editAndSave(const EditArguments& command) {
    Report report;
    const Result<std::vector<Edit>> edits = command.steps.edits();
    if (!edits || command.steps.given.empty())
        return report.fail(edits ? "edit needs a step, such as --rename OLD=NEW; --help lists them"
                                 : edits.error().message);
    const ModelPtr model = report.load(command.model, {});
    const std::optional<EditedModel> edited = model ? editAndReport(model, *edits, {}, report) : std::nullopt;
    if (!edited)
        return report;
    for (const auto& step : edited->steps)
        report.output += step->summary + '\n';
    if (!passesVerification(command, report, [&](const VerifyOptions& options) {
            return verifyEdits(edited->correspondence(), {}, options);
        }))
        return report;

    StagedFiles files(filesOf(*model));
    Result<Saved> saved =
        stageModel({edited->model()}, command.output, command.applyTo({}), files, interruptibleWriting());
    Result<void> written = saved.map([](const Saved&) {});
    if (written && command.stepsFile) {
        saved->files.emplace_back(*command.stepsFile);
        written = files.add(
            *command.stepsFile,
            encodeSteps(edited->edits(), std::filesystem::absolute(*command.stepsFile).parent_path()));
    }
    if (written = written.and_then([&] { return files.commit(); }); !written)
        return report.fail(written.error().message);
    report.warnOfAll(saved->warnings);
    if (!saved->absentWeights.empty())
        report.warn(absentWeightsWarning(saved->absentWeights));
    report.output += fmt::format("Wrote {}\n", filesText(*saved));
    return report;
}

const Subcommand
    editCommand({.place = 55,
                 .name = "edit",
                 .summary = "Change a model in steps: sizes, names, outputs, nodes, weights, opset",
                 .typicalUse = "opscope edit model.onnx --dim batch=1 --fold-shapes --verify -o fixed.onnx",
                 .examples = editExamples},
                addEditOptions, [](const EditArguments& command) { return editAndSave(command).print(); });

} // namespace
} // namespace opscope
