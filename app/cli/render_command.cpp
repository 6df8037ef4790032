#include "app/cli/interruption.h"
#include "app/cli/subcommand.h"
#include "app/options/fold_options.h"
#include "app/options/query_options.h"
#include "core/layout/layout_engine.h"
#include "core/operations/picking.h"
#include "ui/figures/figures.h"
#include "ui/render/overview_fit.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"

#include <QGuiApplication>
#include <QLoggingCategory>
#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* renderExamples = R"(Examples:
  opscope render model.onnx -o model.svg
  opscope render model.onnx --overview -o architecture.svg
  opscope render model.onnx --fold known -o blocks.svg
  opscope render model.onnx --unfold -o everything.pdf
  opscope render model.onnx -q "from Conv to Add" --only-matches -o sums.png
  opscope render model.onnx -f query.opq --match 7 --only-matches -o path.svg
  opscope render model.onnx -p gelu --contact-sheet --grey --legend -o gelus.pdf
  opscope render model.onnx -p silu --steps --caption -o search.pdf)";

/// About the canvas of a window of 1440×900.
constexpr Extent overviewPage{760, 800};

struct RenderArguments {
    std::string model;
    SizeOptions sizes;
    QueryOptions query;
    std::string output;
    bool onlyMatches = false;
    std::optional<std::string> match;
    std::uint32_t context = 0;
    bool unfold = false;
    bool overview = false;
    FoldOptions folds;
    bool hideShapeArithmetic = false;
    bool hideQuantizers = false;
    bool eachMatch = false;
    bool contactSheet = false;
    bool steps = false;
    std::optional<std::string> startAt;
    std::size_t most = 100;
    bool hideNames = false;
    bool hideShapes = false;
    bool hideWeights = false;
    bool attributes = false;
    bool leftRight = false;
    bool dark = false;
    bool grey = false;
    bool transparent = false;
    bool legend = false;
    bool caption = false;
    std::optional<double> scale;
};

void addRenderScopes(CLI::App& command, RenderArguments& options) {
    command.option_defaults()->group("What to draw");
    CLI::Option* only =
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
    CLI::Option* unfold = command.add_flag("--unfold", options.unfold, "Every node, with no group folded");
    CLI::Option* overview = command.add_flag("--overview", options.overview, "The whole model on one page")
                                ->excludes(only, each, sheet, steps, unfold);
    for (CLI::Option* fold : addFoldOptions(command, options.folds))
        fold->excludes(only, each, sheet, steps, overview);
    command.add_flag("--hide-shape-arithmetic", options.hideShapeArithmetic,
                     "Tuck away nodes that only compute shapes");
    command.add_flag("--hide-qdq", options.hideQuantizers,
                     "Draw QuantizeLinear/DequantizeLinear pairs as part of the wires");
}

void addRenderLooks(CLI::App& command, RenderArguments& options) {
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

void addRenderOptions(CLI::App& command, RenderArguments& options) {
    command.add_option("MODEL", options.model, "An ONNX file")->required();
    command.add_option("-o,--output", options.output, "The picture: .svg, .png, .pdf or .dot")
        ->type_name("FILE")
        ->required();
    addQueryOptions(command, options.query);
    addSizeOptions(command, options.sizes);
    addRenderScopes(command, options);
    addRenderLooks(command, options);
}

using Scope = FigureOptions::Scope;

FigureOptions figureOptionsOf(const RenderArguments& options) {
    Scope scope =
        options.onlyMatches ? (options.match ? Scope::Picked : Scope::AllMatches) : Scope::WholeGraph;
    if (options.eachMatch || options.contactSheet || options.steps)
        scope = options.eachMatch ? Scope::EachMatch
                                  : (options.contactSheet ? Scope::ContactSheet : Scope::Steps);
    return {.scope = scope,
            .context = options.context,
            .most = options.most,
            .style = {options.leftRight ? Flow::LeftRight : Flow::TopDown, !options.hideNames,
                      !options.hideShapes, options.attributes, !options.hideWeights},
            .theme = options.dark ? &Theme::dark() : (options.grey ? &Theme::grey() : &Theme::light()),
            .isTransparent = options.transparent,
            .hasLegend = options.legend,
            .hasCaption = options.caption,
            .scale = options.scale};
}

View wholeViewOf(const Revision& revision, const RenderArguments& options, const std::vector<NodeId>& matched,
                 const BlockChoice& blocks) {
    const Model& model = *revision.model;
    View view;
    view.hidesShapeArithmetic = options.hideShapeArithmetic;
    view.hidesQuantizers = options.hideQuantizers;
    // A match that lies wholly in a body or function would not be seen in the main graph.
    if (!matched.empty() &&
        std::ranges::none_of(matched, [&](NodeId id) { return model[id].graph == mainGraphId; }))
        view.graph = model[matched.front()].graph;
    // Closed modules would hide the blocks that were asked for.
    if (!blocks.isEmpty()) {
        view.outline = revision.architecture.outlineWith(model, blocks);
        view.folding.closeBlocks(*view.outline, revision.outline);
        if (blocks.repeated)
            view.folding.closeRepeats(*view.outline);
        return view;
    }
    if (!options.unfold)
        view.folding = Folding::initial(model, revision.outline);
    for (const NodeId id : matched)
        view.folding.openWayTo(revision.outline, revision.outline.groupOf[id.index]);
    return view;
}

/// What the query and its options found, for the figure to show. All is empty without a query.
struct Findings {
    std::string queryText;
    std::shared_ptr<const Answer> answer;
    std::optional<PickedMatch> picked;
    std::shared_ptr<const Trace> trace;
};

Result<Findings> findingsOf(const GivenQuery& query, const Matched& matched, const RenderArguments& options) {
    const Answer& answer = *matched.answer;
    Findings findings{query.source, matched.answer};
    if (options.match) {
        Result<PickedMatch> picked = pickMatch(answer, *options.match, "--match");
        if (!picked)
            return errorOf(picked);
        findings.picked = std::move(*picked);
    }
    if (!options.steps)
        return findings;
    return (options.startAt ? nodeCalled(answer.model(), *options.startAt) : NodeId())
        .and_then([&](NodeId start) { return Trace::record(answer.analyses(), query.query, start); })
        .map([&](std::shared_ptr<const Trace> trace) {
            findings.trace = std::move(trace);
            return findings;
        });
}

Colouring colouringOf(const Findings& findings) {
    Colouring colouring;
    if (!findings.answer)
        return colouring;
    Layer layer = layerOf(*findings.answer);
    // Unlike the window, a figure of one match leaves the others out.
    if (findings.picked) {
        auto alone = std::make_shared<Highlight>(findings.answer->model());
        alone->addPick(*findings.answer, findings.picked->place, findings.picked->nodes);
        layer.marks = std::move(alone);
    }
    colouring.set(Priority::Answer, std::move(layer));
    return colouring;
}

Result<FigureSource> sourceOf(const ModelPtr& model, const Findings& findings, const BlockChoice& blocks,
                              const RenderArguments& options) {
    FigureSource source{std::make_shared<const Revision>(model), std::make_shared<LayoutEngine>()};
    source.answer = findings.answer;
    source.queryText = toQt(validUtf8(findings.queryText));
    source.trace = findings.trace;
    source.colouring = colouringOf(findings);
    std::vector<NodeId> matched;
    if (findings.picked) {
        matched = findings.picked->nodes;
        source.pick = {findings.picked->place, matched};
    } else if (findings.answer) {
        matched = findings.answer->nodes();
    }
    source.view = wholeViewOf(*source.revision, options, matched, blocks);
    if (!options.overview)
        return source;
    const PageFitter fitter{source.revision, {}, figureOptionsOf(options).style, *source.engine};
    return fitter.overview(mainGraphId, overviewPage).map([&](View view) {
        source.view = std::move(view);
        return source;
    });
}

Result<void> draw(Figures figures, PictureFormat format, const RenderArguments& options, Report& report) {
    const Result<std::vector<std::filesystem::path>> paths = figures.save(options.output, format);
    if (!paths)
        return errorOf(paths);
    for (const std::filesystem::path& path : *paths) {
        if (path != options.output)
            report.output += printable(path.string()) + '\n';
    }
    if (figures.isCutShort())
        report.warn(fmt::format("only the first {} are drawn; --limit raises that", options.most));
    if (figures.smallestScale() < 1 && !options.scale)
        report.warn(fmt::format(
            "the picture is drawn at a scale of {:.2g} to fit in a PNG; SVG and PDF keep all detail",
            figures.smallestScale()));
    return {};
}

Report render(const RenderArguments& options) {
    Report report;
    const std::optional<PictureFormat> format = pictureFormatOf(toQt(options.output));
    if (!format)
        return report.fail(
            fmt::format("cannot tell the format of {}: its name must end in .svg, .png, .pdf or .dot",
                        printable(options.output)));
    if (const Result<void> hasFont = format == PictureFormat::Dot ? Result<void>() : requireFont(); !hasFont)
        return report.fail(hasFont.error().message);
    const FigureOptions figureOptions = figureOptionsOf(options);
    if (options.context > 0 && figureOptions.scope == Scope::WholeGraph)
        return report.fail("--context needs --only-matches, --each-match, --contact-sheet or --steps");
    std::optional<GivenQuery> query;
    if (options.query.given() || figureOptions.scope != Scope::WholeGraph || options.match) {
        Result<GivenQuery> resolved = resolveQuery(options.query);
        if (!resolved)
            return report.fail(resolved.error().message);
        query = std::move(*resolved);
    }
    const ModelPtr model = report.load(options.model, options.sizes);
    const std::optional<Matched> matched =
        model && query ? matchAndReport(model, *query, report) : std::nullopt;
    if (report.status == ExitStatus::Error)
        return report;
    if (report.status == ExitStatus::NothingFound && !options.steps) {
        const bool nothingToDraw = figureOptions.scope != Scope::WholeGraph || options.match;
        report.warn(nothingToDraw ? "nothing matches, so no picture is written"
                                  : "nothing matches, so nothing is highlighted");
        if (nothingToDraw)
            return report;
    }
    const BlockChoice blocks = chosenBlocks(model, options.folds, query, matched, report);
    if (report.status == ExitStatus::Error)
        return report;
    const Result<void> drawn =
        (matched ? findingsOf(*query, *matched, options) : Findings())
            .and_then([&](const Findings& findings) { return sourceOf(model, findings, blocks, options); })
            .and_then([&](FigureSource source) {
                return Figures::prepare(std::move(source), figureOptions, interruptibleWriting());
            })
            .and_then([&](const Figures& figures) { return draw(figures, *format, options, report); });
    return drawn ? report : report.fail(drawn.error().message);
}

ExitStatus runRender(const RenderArguments& options, char* program) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // Qt's remarks about the locale and the desktop session mean nothing to a script.
    QLoggingCategory::setFilterRules("*.warning=false");
    int count = 1;
    const QGuiApplication application(count, &program);
    return render(options).print();
}

const Subcommand
    renderCommand({.place = 50,
                   .name = "render",
                   .summary = "Draw a model, with a query's answer lit up",
                   .typicalUse = "opscope render model.onnx -f query.opq --only-matches -o figure.svg",
                   .examples = renderExamples},
                  addRenderOptions, runRender);

} // namespace
} // namespace opscope
