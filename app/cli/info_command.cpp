#include "app/cli/subcommand.h"
#include "app/console/in_order.h"
#include "core/diagram/architecture.h"
#include "core/report/info_report.h"

namespace opscope {
namespace {

constexpr const char* infoExamples = R"(Examples:
  opscope info model.onnx
  opscope info model.onnx --json)";

struct InfoArguments {
    std::vector<std::string> models;
    SizeOptions sizes;
    bool json = false;
};

void addInfoOptions(CLI::App& command, InfoArguments& options) {
    command.add_option("MODEL", options.models, "An ONNX file")->required();
    addSizeOptions(command, options.sizes);
    command.add_flag("--json", options.json, "One JSON object on one line");
}

ExitStatus runInfo(const InfoArguments& options) {
    return reportInOrder(options.models, [&](const std::string& path) {
        Report report;
        if (const ModelPtr model = report.load(path, options.sizes)) {
            const Totals totals = breakdownOf(costsOf(model).value()).all;
            const std::string summary = Architecture(*model).summary;
            report.output =
                options.json ? infoJson(*model, totals, summary) + '\n' : infoText(*model, totals, summary);
        }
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
