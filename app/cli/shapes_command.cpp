#include "app/cli/subcommand.h"
#include "core/operations/find_origins.h"
#include "core/report/shape_report.h"

namespace opscope {
namespace {

constexpr const char* shapesExamples = R"(Examples:
  opscope shapes model.onnx
  opscope shapes model.onnx --dim batch=1 --dim seq=128 --json
  opscope shapes model.onnx --origin logits --axis 1)";

struct ShapesArguments {
    std::string model;
    SizeOptions sizes;
    std::optional<std::string> origin;
    std::optional<std::int64_t> axis;
    bool json = false;
};

void addShapesOptions(CLI::App& command, ShapesArguments& options) {
    command.add_option("MODEL", options.model, "An ONNX file")->required();
    addSizeOptions(command, options.sizes);
    CLI::Option* origin =
        command
            .add_option("--origin", options.origin,
                        "Tell where the sizes of this value come from, or where they were lost")
            ->type_name("VALUE");
    command
        .add_option("--axis", options.axis, "With --origin: just this axis, counting from 0 or back from -1")
        ->option_text("K")
        ->needs(origin);
    command.add_flag("--json", options.json, "One JSON object on one line");
}

ExitStatus runShapes(const ShapesArguments& options) {
    Report report;
    const ModelPtr model = report.load(options.model, options.sizes);
    if (!model)
        return report.print();
    if (!options.origin) {
        report.output = options.json ? shapesJson(*model) + '\n' : shapesText(*model);
        return report.print();
    }
    const Result<std::vector<SizeOrigin>> origins = findOrigins(*model, *options.origin, options.axis);
    if (!origins)
        return report.fail(origins.error().message).print();
    report.output = options.json ? originsJson(*model, *origins) + '\n' : originsText(*model, *origins);
    return report.print();
}

const Subcommand shapesCommand({.place = 12,
                                .name = "shapes",
                                .summary = "List the type and shape of each value",
                                .typicalUse = "opscope shapes model.onnx --dim batch=1",
                                .examples = shapesExamples},
                               addShapesOptions, runShapes);

} // namespace

} // namespace opscope
