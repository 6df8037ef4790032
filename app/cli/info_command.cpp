#include "app/cli/in_order.h"
#include "app/cli/subcommand.h"
#include "core/report/json_report.h"
#include "core/report/text_report.h"

namespace opscope {
namespace {

constexpr const char* infoExamples = R"(Examples:
  opscope info model.onnx
  opscope info model.onnx --json)";

struct InfoArguments {
    std::vector<std::string> models;
    bool json = false;
};

void addInfoOptions(CLI::App& command, InfoArguments& options) {
    command.add_option("MODEL", options.models, "An ONNX file")->required();
    command.add_flag("--json", options.json, "One JSON object on one line");
}

ExitStatus runInfo(const InfoArguments& options) {
    return reportInOrder(options.models, [&](const std::string& path) {
        Report report;
        if (const ModelPtr model = report.load(path))
            report.output = options.json ? infoJson(*model) + '\n' : infoText(*model);
        return report;
    });
}

const Subcommand infoCommand({.place = 10,
                              .name = "info",
                              .summary = "Sum a model up",
                              .typicalUse = "opscope info model.onnx",
                              .examples = infoExamples},
                             addInfoOptions, runInfo);

} // namespace
} // namespace opscope
