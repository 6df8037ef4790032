#include "app/cli/subcommand.h"
#include "app/console/in_order.h"
#include "core/operations/sum_up.h"
#include "core/report/block_report.h"

namespace opscope {
namespace {

constexpr const char* blocksExamples = R"(Examples:
  opscope blocks model.onnx
  opscope blocks model.onnx --json)";

struct BlocksArguments {
    std::vector<std::string> models;
    SizeOptions sizes;
    bool json = false;
};

void addBlocksOptions(CLI::App& command, BlocksArguments& options) {
    command.add_option("MODEL", options.models, "An ONNX file")->required();
    addSizeOptions(command, options.sizes);
    command.add_flag("--json", options.json, "One JSON object on one line");
}

ExitStatus runBlocks(const BlocksArguments& options) {
    return reportInOrder(options.models, [&](const std::string& path) {
        Report report;
        if (const ModelPtr model = report.load(path, options.sizes)) {
            const auto [repeats, titles] = findTitledRepeats(*model);
            report.output = options.json ? blocksJson(*model, repeats, titles) + '\n'
                                         : blocksText(*model, repeats, titles);
            report.status = repeats.empty() ? ExitStatus::NothingFound : ExitStatus::Done;
        }
        return report;
    });
}

const Subcommand blocksCommand({.place = 18,
                                .name = "blocks",
                                .summary = "List the blocks that a model repeats",
                                .typicalUse = "opscope blocks model.onnx",
                                .examples = blocksExamples},
                               addBlocksOptions, runBlocks);

} // namespace
} // namespace opscope
