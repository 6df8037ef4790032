#include "app/cli/interruption.h"
#include "app/cli/subcommand.h"
#include "app/options/query_options.h"
#include "app/options/writing_options.h"
#include "core/base/text.h"
#include "core/operations/rewrite_model.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* rewriteExamples = R"(Examples:
  opscope rewrite model.onnx -p drop-identity -o clean.onnx
  opscope rewrite model.onnx -q 'find Add($a, 0) replace $a' -o clean.onnx
  opscope rewrite model.onnx -q 'find Add($a, $b) replace Add($b, $a)' --once -o swapped.onnx

Exit status: 0 written, 1 nothing to replace, 2 an error.)";

struct RewriteArguments : WritingOptions {
    QueryOptions query;
    RewriteOptions options;
    bool writesUnchanged = false;
};

void addRewriteOptions(CLI::App& command, RewriteArguments& options) {
    addWritingOptions(command, options, "The new model", "FILE");
    addQueryOptions(command, options.query);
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
    const Result<GivenQuery> rule = resolveQuery(command.query);
    if (!rule)
        return report.fail(rule.error().message);
    if (const Result<void> usable = checkRule(rule->query); !usable)
        return report.fail(describe(usable.error(), rule->source));
    const ModelPtr model = report.load(command.model, command.sizes);
    if (!model)
        return report;
    if (modelAsStored(model) != model)
        report.warn("the new model keeps the source's inputs and must be right at all their sizes, so the "
                    "rule does not see the given ones");

    const auto [result, warnings] = rewriteModel(modelAsStored(model), {rule->source, command.options});
    report.warnOfAll(warnings, rule->source);
    if (!result)
        return report.fail(result.error().message + "\nNothing is written.");
    if (result->freezingMayHelp)
        report.warn("to take initializers that are also inputs for constants, add --freeze-inputs");
    if (result->replaced == 0) {
        report.status = ExitStatus::NothingFound;
        report.warn(command.writesUnchanged ? "there is nothing to replace"
                                            : "there is nothing to replace, so no model is written");
        if (!command.writesUnchanged)
            return report;
    }

    const Result<Saved> saved =
        saveModel(result->model, command.output, command.applyTo({}), interruptibleWriting());
    if (!saved)
        return report.fail(saved.error().message);
    report.warnOfAll(saved->warnings);
    report.output = fmt::format("{}\nWrote {}\n", result->summary, filesText(*saved));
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
