#include "app/cli/in_order.h"
#include "app/cli/subcommand.h"
#include "core/graph/shape_arithmetic.h"
#include "core/report/block_report.h"

#include <ranges>
#include <set>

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

/// The most telling operator types of each: those that compute, then those that are rare in the model.
std::vector<std::string> titlesOfRepeats(const Model& model, const std::vector<Repeat>& repeats) {
    constexpr std::size_t mostTypes = 3;
    const std::vector<bool> isShapeArithmetic = findShapeArithmetic(model);
    std::vector<std::size_t> counts(model.operators.size());
    for (const Node& node : model.nodes)
        ++counts[node.op->index];
    std::vector<std::string> titles;
    for (const Repeat& repeat : repeats) {
        std::set<std::tuple<bool, std::size_t, std::string>> ranked;
        for (const NodeId id : repeat.instances.front()) {
            if (const Operator& op = *model[id].op; !isShapeArithmetic[id.index])
                ranked.emplace(!op.isComputing, counts[op.index], op.type);
        }
        std::string& title = titles.emplace_back();
        for (const auto& entry : ranked | std::views::take(mostTypes))
            title += (title.empty() ? "" : ", ") + std::get<std::string>(entry);
    }
    return titles;
}

ExitStatus runBlocks(const BlocksArguments& options) {
    return reportInOrder(options.models, [&](const std::string& path) {
        Report report;
        if (const ModelPtr model = report.load(path, options.sizes)) {
            const std::vector<Repeat> repeats = findRepeats(*model).value();
            const std::vector<std::string> titles = titlesOfRepeats(*model, repeats);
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
