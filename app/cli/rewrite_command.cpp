#include "app/cli/subcommand.h"
#include "app/console/interruption.h"
#include "app/options/step_options.h"
#include "app/options/writing_options.h"
#include "core/operations/verify_model.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* rewriteExamples = R"(Examples:
  opscope rewrite model.onnx -p drop-identity -o clean.onnx
  opscope rewrite model.onnx --opset 20 -p fuse-layer-norm -p fuse-gelu --verify -o fused.onnx
  opscope rewrite model.onnx -q 'find Add($a, 0) replace $a' -o clean.onnx
  opscope rewrite model.onnx -q 'find Add($a, $b) replace Add($b, $a)' --once -o swapped.onnx

Exit status: 0 written, 1 nothing to replace, 2 an error.)";

struct RewriteArguments : WritingOptions {
    StepFlags rules;
    std::optional<int> opset;
    RewriteOptions options;
    bool writesUnchanged = false;
};

void addRewriteOptions(CLI::App& command, RewriteArguments& options) {
    addWritingOptions(command, options, "The new model", "FILE");
    addSizeOptions(command, options.sizes);
    addStepFlag(command, options.rules, "-q,--query", "TEXT",
                "A rule as text; several apply in the order given")
        ->group("Rules");
    addStepFlag(command, options.rules, "-f,--file", "FILE", "A rule from an .opq file")->group("Rules");
    addStepFlag(command, options.rules, "-p,--pattern", "NAME", "A rule from the library")->group("Rules");
    addFeedOptions(command, options.measures);
    command.add_option("--opset", options.opset, "Convert to that opset first")->option_text("N");
    CLI::Option* once = command.add_flag("--once", options.options.once,
                                         "One pass, instead of going on until nothing matches");
    command
        .add_option("--max-passes", options.options.mostPasses,
                    "When to give up on a rule that keeps matching (default: 100)")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
        ->option_text("N")
        ->excludes(once);
    once->option_text(" ");
    command.add_flag("--freeze-inputs", options.options.freezesInputs,
                     "Make constants of the initializers that are also inputs");
    command.add_flag("--always-write", options.writesUnchanged,
                     "Write the model even if nothing is replaced");
}

Report rewriteAndSave(const RewriteArguments& command) {
    Report report;
    Result<std::vector<Edit>> edits = command.rules.edits();
    if (!edits || edits->empty())
        return report.fail(edits ? "a rule is needed: -q TEXT, -f FILE.opq or -p LIBRARY-NAME"
                                 : edits.error().message);
    for (Edit& edit : *edits)
        std::get<ApplyRule>(edit).options = command.options;
    if (command.opset)
        edits->insert(edits->begin(), ConvertOpset{*command.opset});
    const ModelPtr model = report.load(command.model, command.sizes);
    if (!model)
        return report;
    if (modelAsStored(model) != model)
        report.warn("the new model keeps the source's inputs and must be right at all their sizes, so the "
                    "rule does not see the given ones");

    const std::optional<EditedModel> edited = editAndReport(model, *edits, {.passesOverIdle = true}, report);
    if (!edited)
        return report;
    const auto rules = std::span(edited->steps).subspan(command.opset ? 1 : 0);
    if (std::ranges::any_of(rules, &Edited::freezingMayHelp))
        report.warn("to take initializers that are also inputs for constants, add --freeze-inputs");
    if (std::ranges::all_of(rules, &Edited::foundNothing)) {
        report.status = ExitStatus::NothingFound;
        report.warn(command.writesUnchanged ? "there is nothing to replace"
                                            : "there is nothing to replace, so no model is written");
        if (!command.writesUnchanged)
            return report;
    }

    for (const auto& step : edited->steps)
        report.output += step->summary + '\n';
    if (!passesVerification(command, report, [&](const VerifyOptions& options) {
            return verifyEdits(edited->correspondence(), model->inference->given, options);
        }))
        return report;
    const Result<Saved> saved =
        saveModel(edited->model(), command.output, command.applyTo({}), interruptibleWriting());
    if (!saved)
        return report.fail(saved.error().message);
    report.warnOfAll(saved->warnings);
    report.output += fmt::format("Wrote {}\n", filesText(*saved));
    return report;
}

ExitStatus runRewrite(const RewriteArguments& command) {
    return rewriteAndSave(command).print();
}

const Subcommand rewriteCommand({.place = 80,
                                 .name = "rewrite",
                                 .summary = "Apply a rule, 'find PATTERN replace TARGET'",
                                 .typicalUse = "opscope rewrite model.onnx -p fuse-gelu -o fused.onnx",
                                 .examples = rewriteExamples},
                                addRewriteOptions, runRewrite);

} // namespace
} // namespace opscope
