#include "app/transform_commands.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

std::string portLines(const char* role, const std::vector<Port>& ports) {
    std::string lines;
    for (const Port& port : ports)
        lines += fmt::format("  {:6}  {}  {}{}\n", role, printable(port.name), spellValueType(port.type),
                             port.isAssumed ? " (assumed)" : "");
    return lines;
}

Result<void> write(const ModelPtr& model, std::span<const NodeId> nodes, const ExtractCommand& command,
                   const StatedTypes& types, Report& report) {
    const Result<Extraction> submodel = extract(model, nodes, {command.between, command.toInputs, types});
    if (!submodel)
        return errorOf(submodel);
    warnOfAll(report, submodel->warnings);
    if (std::ranges::any_of(submodel->inputs, &Port::isAssumed) ||
        std::ranges::any_of(submodel->outputs, &Port::isAssumed))
        report.warn("to state a type, add --type NAME=TYPE, as in --type 'x=float16[batch,3]'");

    SaveOptions options = command.applyTo(selfContained);
    options.keepsAbsentWeights = command.keepsAbsent;
    Result<Saved> saved = saveModel(submodel->blueprint, command.output, options, interruptibleWriting());
    if (!saved) {
        if (!command.keepsAbsent &&
            !footprintOf(submodel->blueprint).value_or(Footprint()).absentWeights.empty())
            saved.error().message += "; --keep-absent writes the model with its references to that file";
        return errorOf(saved);
    }
    warnOfAll(report, saved->warnings);
    report.output =
        fmt::format("Wrote {} to {}\n{}{}", counted(submodel->nodes.size(), "node"), filesText(*saved),
                    portLines("input", submodel->inputs), portLines("output", submodel->outputs));
    return {};
}

Report extractModel(const ExtractCommand& command) {
    Report report;
    const Result<GivenQuery> query = resolveQuery(command.query);
    const Result<StatedTypes> types = command.statedTypes();
    if (!query || !types)
        return report.fail(query ? types.error().message : query.error().message);
    const ModelPtr model = report.load(command.model);
    const std::optional<Answer> answer = model ? query->run(*model, report) : std::nullopt;
    if (report.status == ExitStatus::NothingFound)
        report.warn("nothing matches, so no model is written");
    if (report.status != ExitStatus::Done)
        return report;
    const Result<void> written =
        (command.match ? pickMatch(*answer, *command.match) : answer->nodes())
            .and_then([&](const auto& nodes) { return write(model, nodes, command, *types, report); });
    return written ? report : report.fail(written.error().message);
}

} // namespace

ExitStatus runExtract(const ExtractCommand& command) {
    return extractModel(command).print();
}

} // namespace opscope
