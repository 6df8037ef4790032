#include "app/cli/subcommand.h"
#include "app/console/interruption.h"
#include "app/options/writing_options.h"
#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/operations/plan_partition.h"
#include "core/operations/verify_model.h"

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
    std::optional<std::string> shapes;
};

void addPartitionOptions(CLI::App& command, PartitionArguments& options) {
    addWritingOptions(command, options, "Where the parts and their descriptions go", "FOLDER");
    command.add_option("--part", options.partFile, "Which backend gets which nodes")
        ->type_name("FILE")
        ->required();
    command.add_option("--backends", options.backends, "In place of the file's backends")->type_name("A,B");
    command.add_option("--default", options.defaultBackend, "In place of the file's default")->type_name("A");
    command
        .add_option("--shapes", options.shapes,
                    "Shape arithmetic goes by the rules, with its readers, or is folded first")
        ->transform(CLI::IsMember({"rules", "readers", "fold"}, CLI::ignore_case))
        ->option_text("rules|readers|fold");
    addTypeOption(command, options);
    addSizeOptions(command, options.sizes);
    addFeedOptions(command, options.measures);
}

PartitionPlanOptions planOptionsOf(const PartitionArguments& command, const StatedTypes& types) {
    PartitionPlanOptions options{.types = types, .rulesName = command.partFile};
    if (command.backends)
        options.backends = splitBackends(*command.backends);
    if (command.defaultBackend)
        options.defaultBackend = trimmed(*command.defaultBackend);
    if (command.shapes)
        options.shapes = shapesSettingNamed(*command.shapes).value();
    return options;
}

std::string partitionSummary(const Partition& result, const Saved& saved, const std::string& folder) {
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
    const Result<PartFile> rules = readPartFile(command.partFile);
    const Result<StatedTypes> types = command.statedTypes();
    if (!rules || !types)
        return report.fail(rules ? types.error().message : rules.error().message);
    const ModelPtr model = report.load(command.model, command.sizes);
    if (!model)
        return report;

    const WithWarnings<PartitionPlan> planned = planPartition(model, *rules, planOptionsOf(command, *types));
    const Result<PartitionPlan>& plan = planned.result;
    report.warnOfAll(planned.warnings);
    if (!plan)
        return report.fail(plan.error().message);
    if (const std::vector<std::string> untyped = plan->partition.untypedPorts(); !untyped.empty())
        return report.fail(typeRequest(untyped));

    if (!passesVerification(command, report, [&](const VerifyOptions& options) {
            return verifyPartition(plan->partition, plan->folded, options);
        }))
        return report;
    const Result<Saved> saved =
        savePartition(plan->partition, command.output, command.applyTo({}), interruptibleWriting());
    if (!saved)
        return report.fail(saved.error().message);
    report.warnOfAll(saved->warnings);
    report.output += partitionSummary(plan->partition, *saved, command.output);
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
