#include "app/commands.h"
#include "app/self_description.h"
#include "app/transform_commands.h"
#include "core/base/text.h"
#include "core/io/load_model.h"
#include "core/platform/host.h"

#include <CLI/CLI.hpp>

namespace opscope {
namespace {

constexpr const char* examples = R"(Examples:
  opscope model.onnx
  opscope model.onnx -q "from Conv through Relu | Add to Conv"
  opscope info model.onnx
  opscope match model.onnx -q "from MatMul to Softmax" --names
  opscope explain model.onnx -p gelu
  opscope patterns model.onnx
  opscope render model.onnx -f query.opq --only-matches -o figure.svg
  opscope extract model.onnx -p attention --match 1 --between -o attention.onnx
  opscope partition model.onnx --part npu.part -o parts
  opscope rewrite model.onnx -p fuse-gelu -o fused.onnx

Exit status: 0 done or found, 1 nothing found, 2 an error.)";

constexpr const char* infoExamples = R"(Examples:
  opscope info model.onnx
  opscope info model.onnx --json)";

constexpr const char* matchExamples = R"(Examples:
  opscope match model.onnx -q "from Conv through none to BatchNormalization"
  opscope match *.onnx -q "from Conv and attr.group > 1 through none" --count
  opscope match model.onnx -q 'find Mul($a, Sigmoid($a))' --json
  opscope match model.onnx -p attention --count
  opscope match model.onnx -f query.opq --json --paths 5
  opscope match model.onnx --sp "lambda x: x.fan_in > 1" --ep Conv --python

Exit status: 0 found, 1 nothing found, 2 an error.)";

constexpr const char* explainExamples = R"(Examples:
  opscope explain model.onnx -p gelu
  opscope explain model.onnx -q 'find Relu(Conv) contained' --json
  opscope explain model.onnx -q "from Conv through Relu to Conv" --node /layer1/conv1/Conv

Exit status: 0 there is a near miss or the node matches, 1 there is none, 2 an error.)";

constexpr const char* patternsExamples = R"(Examples:
  opscope patterns
  opscope patterns model.onnx --json)";

constexpr const char* renderExamples = R"(Examples:
  opscope render model.onnx -o model.svg
  opscope render model.onnx --unfold -o everything.pdf
  opscope render model.onnx -q "from Conv to Add" --only-matches -o sums.png
  opscope render model.onnx -f query.opq --match 7 --only-matches -o path.svg
  opscope render model.onnx -p gelu --contact-sheet --grey --legend -o gelus.pdf
  opscope render model.onnx -p silu --steps --caption -o search.pdf)";

constexpr const char* extractExamples = R"(Examples:
  opscope extract model.onnx -p attention --match 1 -o attention.onnx
  opscope extract model.onnx -q "from scope =~ 'layer.3/' through none" --between -o layer.onnx
  opscope extract model.onnx -q "from Softmax through none" --match 1 --to-inputs -o front.onnx
  opscope extract model.onnx -q "find Relu" --type 'x=float16[batch,64]' -o relu.onnx

Exit status: 0 written, 1 nothing matches, 2 an error.)";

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

constexpr const char* rewriteExamples = R"(Examples:
  opscope rewrite model.onnx -p drop-identity -o clean.onnx
  opscope rewrite model.onnx -q 'find Add($a, 0) replace $a' -o clean.onnx
  opscope rewrite model.onnx -q 'find Add($a, $b) replace Add($b, $a)' --once -o swapped.onnx

Exit status: 0 written, 1 nothing to replace, 2 an error.)";

void addQueryOptions(CLI::App& command, QueryOptions& query) {
    const std::string group = "Query";
    CLI::Option* text = command.add_option("-q,--query", query.text, "The query as text")->group(group);
    CLI::Option* file =
        command.add_option("-f,--file", query.file, "The query from an .opq file")->group(group);
    CLI::Option* pattern =
        command.add_option("-p,--pattern", query.pattern, "A pattern from the library")->group(group);
    CLI::Option* start =
        command.add_option("--sp", query.start, "Where a path starts; a PPQ lambda will do")->group(group);
    // Without a text of its own, each option's help would list all that it excludes or needs.
    text->excludes(file, pattern, start)->option_text("TEXT");
    file->excludes(pattern, start)->option_text("FILE");
    pattern->excludes(start)->option_text("NAME");
    start->option_text("PREDICATE");
    command.add_option("--rp", query.relay, "Which steps it may take (default: any)")
        ->option_text("PREDICATE")
        ->needs(start)
        ->group(group);
    command.add_option("--ep", query.end, "Where it ends (default, or None: where it cannot go on)")
        ->option_text("PREDICATE")
        ->needs(start)
        ->group(group);
    command.add_option("--direction", query.direction, "down, toward the outputs (the default), or up")
        ->transform(CLI::IsMember({"up", "down"}, CLI::ignore_case))
        ->option_text("up|down")
        ->needs(start)
        ->group(group);
}

CLI::App* addInfo(CLI::App& app, InfoOptions& options) {
    CLI::App* command = app.add_subcommand("info", "Sum a model up")->footer(infoExamples);
    command->add_option("MODEL", options.models, "An ONNX file")->required();
    command->add_flag("--json", options.json, "One JSON object on one line");
    return command;
}

CLI::App* addMatch(CLI::App& app, MatchOptions& options) {
    using Format = MatchOptions::Format;
    CLI::App* command =
        app.add_subcommand("match", "Answer a query about one or more models")->footer(matchExamples);
    command->add_option("MODEL", options.models, "ONNX files")->required();
    addQueryOptions(*command, options.query);
    std::vector<CLI::Option*> formats;
    const auto addFormat = [&](const char* flag, Format format, const char* help) {
        CLI::Option* option =
            command->add_flag_callback(
                       flag, [&options, format] { options.format = format; }, help)
                ->option_text(" ")
                ->group("Output");
        for (CLI::Option* other : formats)
            option->excludes(other);
        formats.push_back(option);
    };
    addFormat("--json", Format::Json, "One JSON object on one line for each model");
    addFormat("--names", Format::Names, "Node names, one on each line");
    addFormat("--python", Format::Python, "Node names as a Python list");
    addFormat("--csv", Format::Csv, "A table of id, name and type");
    addFormat("--count", Format::Count, "The number of matches, or of nodes for a walk or a search");
    command->add_option("--paths", options.paths, "How many paths to list (default: 10, in JSON 100)")
        ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""))
        ->type_name("N")
        ->group("Output");
    return command;
}

CLI::App* addExplain(CLI::App& app, ExplainCommandOptions& options) {
    CLI::App* command = app.add_subcommand("explain", "Show what almost matches a query, and why it does not")
                            ->footer(explainExamples);
    command->add_option("MODEL", options.model, "An ONNX file")->required();
    addQueryOptions(*command, options.query);
    command->add_flag("--json", options.json, "One JSON object on one line");
    command->add_option("--node", options.node, "Why not this one? A node's name or id")->type_name("NAME");
    command->add_option("--limit", options.most, "How many near misses to list (default: 100)")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
        ->type_name("N");
    return command;
}

CLI::App* addPatterns(CLI::App& app, PatternsOptions& options) {
    CLI::App* command =
        app.add_subcommand("patterns", "List the pattern library, or count each pattern in a model")
            ->footer(patternsExamples);
    command->add_option("MODEL", options.models, "ONNX files to take a census of");
    command->add_flag("--json", options.json, "One JSON object on one line");
    return command;
}

void addRenderScopes(CLI::App& command, RenderOptions& options) {
    command.option_defaults()->group("What to draw");
    command.add_flag("--only-matches", options.onlyMatches, "The match alone, with its boundary values");
    CLI::Option* match =
        command.add_option("--match", options.match, "Just the K-th match or path, counting from 1")
            ->type_name("K");
    CLI::Option* each =
        command.add_flag("--each-match", options.eachMatch, "A numbered file for each match or path")
            ->excludes(match);
    CLI::Option* sheet =
        command.add_flag("--contact-sheet", options.contactSheet, "The matches or paths side by side")
            ->excludes(match, each);
    CLI::Option* steps =
        command.add_flag("--steps", options.steps, "The search, as numbered frames or the pages of a PDF")
            ->excludes(match, each, sheet);
    command.add_option("--start-at", options.startAt, "Begin the steps at this node, by name or id")
        ->type_name("NAME")
        ->needs(steps);
    command.add_option("--limit", options.most, "The most matches or steps to draw (default: 100)")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
        ->type_name("N");
    command.add_option("--context", options.context, "Add the nodes up to N steps from a match")
        ->type_name("N");
    command.add_flag("--unfold", options.unfold, "Every node, with no group folded");
    command.add_flag("--hide-shape-arithmetic", options.hideShapeArithmetic,
                     "Tuck away nodes that only compute shapes");
}

void addRenderLooks(CLI::App& command, RenderOptions& options) {
    command.option_defaults()->group("How it looks");
    command.add_flag("--hide-names", options.hideNames, "Leave node names out");
    command.add_flag("--hide-shapes", options.hideShapes, "Leave the values' shapes out");
    command.add_flag("--hide-weights", options.hideWeights, "Leave out the constants that nodes read");
    command.add_flag("--attributes", options.attributes, "List each node's attributes");
    command.add_flag("--left-right", options.leftRight, "Flow to the right instead of down");
    CLI::Option* dark = command.add_flag("--dark", options.dark, "Use the dark theme");
    command.add_flag("--grey,--gray", options.grey, "Use greys alone, for print")->excludes(dark);
    command.add_flag("--transparent", options.transparent, "Draw no background");
    command.add_flag("--legend", options.legend, "Say what the colours mean");
    command.add_flag("--caption", options.caption, "Write the query beneath");
    command.add_option("--scale", options.scale, "The size (default: 1; for PNG 2, or what fits)")
        ->check(CLI::Range(0.001, 100.0));
}

CLI::App* addRender(CLI::App& app, RenderOptions& options) {
    CLI::App* command =
        app.add_subcommand("render", "Draw a model, with a query's answer lit up")->footer(renderExamples);
    command->add_option("MODEL", options.model, "An ONNX file")->required();
    command->add_option("-o,--output", options.output, "The picture: .svg, .png, .pdf or .dot")
        ->type_name("FILE")
        ->required();
    addQueryOptions(*command, options.query);
    addRenderScopes(*command, options);
    addRenderLooks(*command, options);
    return command;
}

void addWritingOptions(CLI::App& command, WritingOptions& options, const char* output, const char* kind) {
    command.add_option("MODEL", options.model, "An ONNX file")->required();
    command.add_option("-o,--output", options.output, output)->type_name(kind)->required();
    command.add_option("--weights", options.weights, "In the model, or in a .data file beside it")
        ->transform(CLI::IsMember({"inside", "external"}, CLI::ignore_case))
        ->option_text("inside|external");
}

void addTypeOption(CLI::App& command, WritingOptions& options) {
    command
        .add_option("--type", options.types, "The type of an input or output, where it cannot be inferred")
        ->allow_extra_args(false)
        ->option_text("NAME=TYPE");
}

CLI::App* addExtract(CLI::App& app, ExtractCommand& options) {
    CLI::App* command = app.add_subcommand("extract", "Save what a query matches as a model that runs")
                            ->footer(extractExamples);
    addWritingOptions(*command, options, "The new model", "FILE");
    addQueryOptions(*command, options.query);
    command->add_option("--match", options.match, "Just the K-th match or path, counting from 1")
        ->type_name("K");
    command->add_flag("--between", options.between, "Add the nodes that lie between matched ones");
    command->add_flag("--to-inputs", options.toInputs, "Complete the cut back to the model's inputs");
    addTypeOption(*command, options);
    command->add_flag("--keep-absent", options.keepsAbsent,
                      "Write it even if weights are in a file that is missing");
    return command;
}

CLI::App* addPartition(CLI::App& app, PartitionCommand& options) {
    CLI::App* command = app.add_subcommand("partition", "Split a model into parts for several backends")
                            ->footer(partitionExamples);
    addWritingOptions(*command, options, "Where the parts and their descriptions go", "FOLDER");
    command->add_option("--part", options.partFile, "Which backend gets which nodes")
        ->type_name("FILE")
        ->required();
    command->add_option("--backends", options.backends, "In place of the file's backends")->type_name("A,B");
    command->add_option("--default", options.defaultBackend, "In place of the file's default")
        ->type_name("A");
    addTypeOption(*command, options);
    return command;
}

CLI::App* addRewrite(CLI::App& app, RewriteCommand& options) {
    CLI::App* command =
        app.add_subcommand("rewrite", "Apply a rule, 'find PATTERN replace TARGET'")->footer(rewriteExamples);
    addWritingOptions(*command, options, "The new model", "FILE");
    addQueryOptions(*command, options.query);
    CLI::Option* once = command->add_flag("--once", options.options.once,
                                          "One pass, instead of going on until nothing matches");
    command
        ->add_option("--max-passes", options.options.mostPasses,
                     "When to give up on a rule that keeps matching (default: 100)")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
        ->option_text("N")
        ->excludes(once);
    once->option_text(" ");
    command->add_flag("--freeze-inputs", options.options.freezesInputs,
                      "Make constants of the initializers that are also inputs");
    command->add_flag("--always-write", options.writesUnchanged,
                      "Write the model even if nothing is replaced");
    return command;
}

ExitStatus run(int argc, char** argv) {
    CLI::App app("Opscope explores ONNX graphs and answers questions about their structure.\n"
                 "Without a subcommand it opens the window.",
                 "opscope");
    app.set_version_flag("--version", "opscope " OPSCOPE_VERSION " (ONNX " + onnxVersion() + ")");
    app.require_subcommand(0, 1);
    InfoOptions info;
    MatchOptions match;
    ExplainCommandOptions explain;
    PatternsOptions patterns;
    RenderOptions render;
    ExtractCommand extraction;
    PartitionCommand partitioning;
    RewriteCommand rewriting;
    WindowOptions window;
    const std::map<const CLI::App*, std::function<ExitStatus()>> subcommands{
        {addInfo(app, info), [&] { return runInfo(info); }},
        {addMatch(app, match), [&] { return runMatch(match); }},
        {addExplain(app, explain), [&] { return runExplain(explain); }},
        {addPatterns(app, patterns), [&] { return runPatterns(patterns); }},
        {addRender(app, render), [&] { return runRender(render, argv[0]); }},
        {addExtract(app, extraction), [&] { return runExtract(extraction); }},
        {addPartition(app, partitioning), [&] { return runPartition(partitioning); }},
        {addRewrite(app, rewriting), [&] { return runRewrite(rewriting); }}};
    app.add_option("FILE", window.files,
                   "What to open in the window: an ONNX model, an .opq query, a .part file");
    addQueryOptions(app, window.query);
    app.footer(examples);

    // These two are for the build and for shells. The words of an unfinished command would not parse.
    if (const std::string_view first = argc > 1 ? argv[1] : ""; first == "--man" || first == "--complete") {
        Report report;
        report.output = first == "--man" ? manPage(app) : completions(app, {argv + 2, argv + argc});
        return report.print();
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() != 0)
            return Report().fail(printable(error.what()) + "\nRun with --help to see the options.").print();
        app.exit(error);
        return ExitStatus::Done;
    }
    if (app.get_subcommands().empty())
        return runWindow(window, argv[0]);
    if (!window.files.empty() || window.query.given())
        return Report().fail("the subcommand comes first, then its files and options").print();
    return subcommands.at(app.get_subcommands().front())();
}

} // namespace
} // namespace opscope

int main(int argc, char** argv) {
    opscope::host::surviveFileSizeLimit();
    try {
        const opscope::ExitStatus status = opscope::run(argc, argv);
        opscope::endIfInterrupted();
        return static_cast<int>(status);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "opscope: error: %s\n", error.what());
        return static_cast<int>(opscope::ExitStatus::Error);
    }
}
