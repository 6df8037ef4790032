#include "app/cli/interruption.h"
#include "app/cli/subcommand.h"
#include "app/cli/writing_options.h"
#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/transform/partition.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* partitionExamples = R"(Examples:
  opscope partition model.onnx --part npu.part -o parts
  opscope partition model.onnx --part npu.part --backends cpu,npu,dsp --default dsp -o parts

A partition file:
  [partition]
  backends=cpu,npu
  default=cpu
  comply=opcode
  [OPCODE]
  Conv=npu
  [QUERY]
  npu=find Relu(Conv))";

struct PartitionArguments : WritingOptions {
    std::string partFile;
    std::optional<std::string> backends;
    std::optional<std::string> defaultBackend;
};

void addPartitionOptions(CLI::App& command, PartitionArguments& options) {
    addWritingOptions(command, options, "Where the parts and their descriptions go", "FOLDER");
    command.add_option("--part", options.partFile, "Which backend gets which nodes")
        ->type_name("FILE")
        ->required();
    command.add_option("--backends", options.backends, "In place of the file's backends")->type_name("A,B");
    command.add_option("--default", options.defaultBackend, "In place of the file's default")->type_name("A");
    addTypeOption(command, options);
}

Result<PartFile> rulesOf(const PartitionArguments& command) {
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

Report partitionModel(const PartitionArguments& command) {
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
    report.warnOfAll(result->warnings);

    const Result<Saved> saved =
        savePartition(*result, command.output, command.applyTo({}), interruptibleWriting());
    if (!saved)
        return report.fail(saved.error().message);
    report.warnOfAll(saved->warnings);
    report.output = summary(*result, *saved, command.output);
    return report;
}

ExitStatus runPartition(const PartitionArguments& command) {
    return partitionModel(command).print();
}

const Subcommand partitionCommand({.place = 70,
                                   .name = "partition",
                                   .summary = "Split a model into parts for several backends",
                                   .typicalUse = "opscope partition model.onnx --part npu.part -o parts",
                                   .examples = partitionExamples},
                                  addPartitionOptions, runPartition);

} // namespace
} // namespace opscope
