#include "app/transform_commands.h"
#include "core/base/text.h"
#include "core/match/type_warnings.h"

#include <fmt/format.h>

namespace opscope {
namespace {

Report rewriteModel(const RewriteCommand& command) {
    Report report;
    const Result<GivenQuery> rule = resolveQuery(command.query);
    if (!rule)
        return report.fail(rule.error().message);
    if (const Result<void> usable = checkRule(rule->query); !usable)
        return report.fail(describe(usable.error(), rule->source));
    const ModelPtr model = report.load(command.model);
    if (!model)
        return report;
    for (const Diagnostic& warning : unknownTypeWarnings(*model, rule->query))
        report.warn(describe(warning, rule->source));

    const Result<Rewritten> result = rewrite(model, rule->query, command.options);
    if (!result)
        return report.fail(result.error().message + "\nNothing is written.");
    warnOfAll(report, result->warnings);
    if (!command.options.freezesInputs &&
        std::ranges::count(result->passedOver, variableReason, &PassedOver::reason) > 0)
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
    warnOfAll(report, saved->warnings);
    report.output = fmt::format("{}\nWrote {}\n", summaryOf(*model, *result), filesText(*saved));
    return report;
}

} // namespace

ExitStatus runRewrite(const RewriteCommand& command) {
    return rewriteModel(command).print();
}

} // namespace opscope
