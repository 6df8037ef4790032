#include "app/transform_commands.h"
#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/transform/partition.h"

#include <fmt/format.h>

namespace opscope {
namespace {

Result<PartFile> rulesOf(const PartitionCommand& command) {
    Result<PartFile> file = readPartFile(command.partFile);
    if (file && command.backends)
        file->backends = splitBackends(*command.backends);
    if (file && command.defaultBackend)
        file->setDefault(std::string(trimmed(*command.defaultBackend)));
    return file;
}

std::string summary(const Partition& result, const Saved& saved, const std::string& folder) {
    std::string text =
        fmt::format("Wrote {} to {} ({}), with {} between them\n", counted(result.parts.size(), "part"),
                    printable(folder), sizeText(saved.bytes), counted(result.crossings.size(), "tensor"));
    for (std::size_t place = 0; const Part& part : result.parts)
        text += fmt::format("  {}  {}, {}, {}\n", printable(result.fileName(place++)),
                            counted(part.nodes.size(), "node"), counted(part.inputs.size(), "input"),
                            counted(part.outputs.size(), "output"));
    return text;
}

Report partitionModel(const PartitionCommand& command) {
    Report report;
    const Result<PartFile> rules = rulesOf(command);
    const Result<StatedTypes> types = command.statedTypes();
    if (!rules || !types)
        return report.fail(rules ? types.error().message : rules.error().message);
    const ModelPtr model = report.load(command.model);
    if (!model)
        return report;

    const Result<Assignment> assignment = assignBackends(*model, *rules);
    if (!assignment)
        return report.fail(printable(command.partFile) + ": " + assignment.error().message);
    for (const std::string& warning : assignment->warnings)
        report.warn(printable(command.partFile) + ": " + warning);
    const Result<Partition> result = partition(model, *assignment, *types);
    if (!result)
        return report.fail(result.error().message);
    warnOfAll(report, result->warnings);

    const Result<Saved> saved =
        savePartition(*result, command.output, command.applyTo({}), interruptibleWriting());
    if (!saved)
        return report.fail(saved.error().message);
    warnOfAll(report, saved->warnings);
    report.output = summary(*result, *saved, command.output);
    return report;
}

} // namespace

ExitStatus runPartition(const PartitionCommand& command) {
    return partitionModel(command).print();
}

} // namespace opscope
