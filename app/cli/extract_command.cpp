#include "app/cli/subcommand.h"
#include "app/console/interruption.h"
#include "app/options/measure_options.h"
#include "app/options/query_options.h"
#include "app/options/step_options.h"
#include "app/options/writing_options.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/io/test_data.h"
#include "core/operations/picking.h"
#include "core/operations/plan_extraction.h"
#include "core/operations/verify_model.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* extractExamples = R"(Examples:
  opscope extract model.onnx -p attention --match 1 -o attention.onnx
  opscope extract model.onnx -q "from scope =~ 'layer.3/' through none" --between -o layer.onnx
  opscope extract model.onnx -q "from Softmax through none" --match 1 --to-inputs -o front.onnx
  opscope extract model.onnx -q "find Relu" --type 'x=float16[batch,64]' -o relu.onnx
  opscope extract model.onnx --after pooled --rename pooled=features --verify -o head.onnx
  opscope extract model.onnx -p gelu --match 1 --test-data bug/test_data_set_0 -o bug/model.onnx

Exit status: 0 written, 1 nothing matches, 2 an error.)";

struct ExtractArguments : WritingOptions {
    QueryOptions query;
    std::optional<std::string> match;
    bool between = false;
    bool toInputs = false;
    bool keepsAbsent = false;
    std::optional<std::string> before;
    std::optional<std::string> after;
    std::vector<std::string> droppedOutputs;
    /// Each "OLD=NEW", and each "NAME=TYPE".
    std::vector<std::string> names;
    std::vector<std::string> casts;
    std::optional<std::string> testData;
};

void addExtractOptions(CLI::App& command, ExtractArguments& options) {
    addWritingOptions(command, options, "The new model", "FILE");
    addSizeOptions(command, options.sizes);
    addQueryOptions(command, options.query);
    addMeasureOptions(command, options.measures);
    command.add_option("--match", options.match, "Just the K-th match or path, counting from 1")
        ->type_name("K");
    command.add_flag("--between", options.between, "Add the nodes that lie between matched ones");
    command.add_flag("--to-inputs", options.toInputs, "Complete the cut back to the model's inputs");
    command.add_option("--before", options.before, "In place of a query: all that computes this value")
        ->option_text("NAME");
    command.add_option("--after", options.after, "In place of a query: all that depends on this value")
        ->option_text("NAME");
    addTypeOption(command, options);
    for (const auto& [flag, values, form, help] :
         {std::tuple("--drop-output", &options.droppedOutputs, "NAME",
                     "Leave an output out, with all that only it needs"),
          {"--rename", &options.names, "OLD=NEW", "Give an input or output another name"},
          {"--cast", &options.casts, "NAME=TYPE", "Give an input or output another element type, by a Cast"}})
        command.add_option(flag, *values, help)->allow_extra_args(false)->option_text(form);
    command
        .add_option("--test-data", options.testData,
                    "Also write the real inputs and outputs, as an ONNX test data set")
        ->option_text("FOLDER");
    command.add_flag("--keep-absent", options.keepsAbsent,
                     "Write it even if weights are in a file that is missing");
}

std::string portLines(const char* role, const std::vector<Port>& ports) {
    std::string lines;
    for (const Port& port : ports)
        lines += fmt::format("  {:6}  {}  {}\n", role, printable(port.name), spellValueType(port.type));
    return lines;
}

Result<ExtractOptions> cutOptionsOf(const ExtractArguments& command) {
    const Result<StatedTypes> types = command.statedTypes();
    const Result<StatedTypes> casts = types ? parseStatedTypes(command.casts, "--cast") : errorOf(types);
    if (!casts)
        return errorOf(casts);
    ExtractOptions options{command.between,
                           command.toInputs,
                           *types,
                           {command.droppedOutputs.begin(), command.droppedOutputs.end()}};
    for (const auto& [name, type] : *casts) {
        if (type.shape || !type.container.empty())
            return failure("--cast takes an element type alone, as in x=float16; --type states a shape");
        options.casts[name] = type.element;
    }
    for (const std::string& entry : command.names) {
        const auto names = splitAtLastEquals(entry, "--rename", "OLD=NEW");
        if (!names)
            return errorOf(names);
        options.names[names->first] = names->second;
    }
    return options;
}

Result<Saved> saveCut(const Extraction& cut, const ExtractArguments& command, Report& report) {
    SaveOptions options = command.applyTo(selfContained);
    options.keepsAbsentWeights = command.keepsAbsent;
    if (!command.testData)
        return saveModel(cut.blueprint, command.output, options, interruptibleWriting());
    const Result<RealValues> values = command.measures.options().and_then(
        [&](const MeasureOptions& measures) { return realValuesOf(cut, measures.run); });
    if (!values)
        return failure("there is no test data, because " + values.error().message);
    report.warnOfAll(values->warnings);
    return saveWithTestData(cut.blueprint, command.output,
                            {*command.testData, values->inputs, values->outputs}, options,
                            interruptibleWriting());
}

Result<void> writeExtraction(const ModelPtr& model, std::span<const NodeId> nodes,
                             const ExtractArguments& command, const ExtractOptions& cut, Report& report) {
    const Result<ExtractionPlan> plan = planExtraction(model, nodes, {.cut = cut});
    if (!plan)
        return errorOf(plan);
    const Extraction& submodel = plan->submodel;
    if (const std::optional<std::string> name = firstNotDropped(submodel, command.droppedOutputs))
        return failure(fmt::format("--drop-output names '{}', which is no output here", printable(*name)));
    report.warnOfAll(submodel.warnings);
    if (const std::vector<std::string> untyped = untypedValues(submodel.blueprint); !untyped.empty())
        return failure(typeRequest(untyped));
    if (!passesVerification(command, report, [&](const VerifyOptions& options) {
            return verifyExtraction(submodel, options);
        }))
        return {};
    Result<Saved> saved = saveCut(submodel, command, report);
    if (!saved) {
        if (!command.keepsAbsent && !command.testData &&
            !footprintOf(submodel.blueprint).value_or(Footprint()).absentWeights.empty())
            saved.error().message += "; --keep-absent writes the model with its references to that file";
        return errorOf(saved);
    }
    report.warnOfAll(saved->warnings);
    report.output +=
        fmt::format("Wrote {} to {}\n{}{}", counted(submodel.nodes.size(), "node"), filesText(*saved),
                    portLines("input", submodel.inputs), portLines("output", submodel.outputs));
    return {};
}

Result<void> extractAtWire(const ExtractArguments& command, ExtractOptions cut, Report& report) {
    if (command.query.given() || command.match || (command.before && command.after))
        return failure("give one of a query, --before and --after");
    const ModelPtr model = report.load(command.model, command.sizes);
    if (!model)
        return {};
    const SideOfCut side = command.before ? SideOfCut::Before : SideOfCut::After;
    const Result<std::vector<NodeId>> nodes =
        cutAtWire(*model, command.before ? *command.before : *command.after, side, cut);
    return nodes ? writeExtraction(model, *nodes, command, cut, report) : errorOf(nodes);
}

Result<void> extractMatches(const ExtractArguments& command, const ExtractOptions& cut, Report& report) {
    const Result<GivenQuery> query = resolveQuery(command.query);
    if (!query)
        return errorOf(query);
    // The inputs are then for the run that comes later.
    MeasureFlags measures = command.measures;
    if ((command.verifies || command.testData) && !measures.runs && !measures.times) {
        measures.feeds.clear();
        measures.set = measures.precision = std::nullopt;
        measures.seed.reset();
    }
    const AnalysesPtr analyses = loadMeasured(command.model, command.sizes, measures, report);
    const std::optional<Matched> matched = analyses ? matchAndReport(analyses, *query, report) : std::nullopt;
    if (report.status == ExitStatus::NothingFound)
        report.warn("nothing matches, so no model is written");
    if (report.status != ExitStatus::Done)
        return {};
    const Result<PickedMatch> picked = command.match ? pickMatch(*matched->answer, *command.match, "--match")
                                                     : PickedMatch{.nodes = matched->answer->nodes()};
    return picked ? writeExtraction(analyses->model(), picked->nodes, command, cut, report) : errorOf(picked);
}

Report extractModel(const ExtractArguments& command) {
    Report report;
    const Result<void> written = cutOptionsOf(command).and_then([&](const ExtractOptions& cut) {
        return command.before || command.after ? extractAtWire(command, cut, report)
                                               : extractMatches(command, cut, report);
    });
    return written ? report : report.fail(written.error().message);
}

ExitStatus runExtract(const ExtractArguments& command) {
    return extractModel(command).print();
}

const Subcommand extractCommand(
    {.place = 60,
     .name = "extract",
     .summary = "Save what a query matches as a model that runs",
     .typicalUse = "opscope extract model.onnx -p attention --match 1 --between -o attention.onnx",
     .examples = extractExamples},
    addExtractOptions, runExtract);

} // namespace
} // namespace opscope
