#include "app/commands.h"
#include "app/interruption.h"
#include "ui/jobs/layout_engine.h"
#include "ui/render/figures.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"

#include <QGuiApplication>
#include <QLoggingCategory>
#include <fmt/format.h>

namespace opscope {
namespace {

using Scope = FigureOptions::Scope;

FigureOptions figureOptionsOf(const RenderOptions& options) {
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

View wholeViewOf(const Revision& revision, const RenderOptions& options, const std::vector<NodeId>& matched) {
    const Model& model = *revision.model;
    View view;
    view.hidesShapeArithmetic = options.hideShapeArithmetic;
    // A match that lies wholly in a body or function would not be seen in the main graph.
    if (!matched.empty() &&
        std::ranges::none_of(matched, [&](NodeId id) { return model[id].graph == mainGraphId; }))
        view.graph = model[matched.front()].graph;
    if (!options.unfold)
        view.folding = Folding::initial(model, revision.outline);
    for (const NodeId id : matched)
        view.folding.openWayTo(revision.outline, revision.outline.groupOf[id.index]);
    return view;
}

Result<FigureSource> sourceOf(const ModelPtr& model, const std::optional<GivenQuery>& query,
                              std::optional<Answer> answer, const RenderOptions& options) {
    FigureSource source{std::make_shared<const Revision>(model), std::make_shared<LayoutEngine>()};
    auto highlight = std::make_shared<Highlight>(*model);
    std::vector<NodeId> matched;
    if (answer) {
        source.answer = std::make_shared<const Answer>(std::move(*answer));
        source.queryText = toQt(validUtf8(query->source));
        const Result<Path> nodes =
            options.match ? pickMatch(*source.answer, *options.match) : source.answer->nodes();
        if (!nodes)
            return errorOf(nodes);
        matched = *nodes;
        if (options.match) {
            source.pick = {*BigCount::parse(*options.match) - 1, matched};
            highlight->addPick(*source.answer, source.pick->number, matched);
        } else {
            highlight->add(*source.answer);
        }
    }
    source.view = wholeViewOf(*source.revision, options, matched);
    source.highlight = std::move(highlight);
    if (!options.steps)
        return source;
    return (options.startAt ? nodeCalled(*model, *options.startAt) : NodeId())
        .and_then([&](NodeId start) { return Trace::record(*model, query->query, start); })
        .map([&](std::shared_ptr<const Trace> trace) {
            source.trace = std::move(trace);
            return source;
        });
}

Result<void> draw(Figures figures, PictureFormat format, const RenderOptions& options, Report& report) {
    const Result<std::vector<std::filesystem::path>> paths = figures.save(options.output, format);
    if (!paths)
        return errorOf(paths);
    for (const std::filesystem::path& path : *paths) {
        if (path != options.output)
            report.output += printable(path.string()) + '\n';
    }
    if (figures.hurriedSlices() > 0)
        report.warn(hurriedNotice(figures.hurriedSlices()));
    if (figures.isCutShort())
        report.warn(fmt::format("only the first {} are drawn; --limit raises that", options.most));
    if (figures.smallestScale() < 1 && !options.scale)
        report.warn(fmt::format(
            "the picture is drawn at a scale of {:.2g} to fit in a PNG; SVG and PDF keep all detail",
            figures.smallestScale()));
    return {};
}

Report render(const RenderOptions& options) {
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
    const ModelPtr model = report.load(options.model);
    std::optional<Answer> answer = model && query ? query->run(*model, report) : std::nullopt;
    if (report.status == ExitStatus::Error)
        return report;
    if (report.status == ExitStatus::NothingFound && !options.steps) {
        const bool nothingToDraw = figureOptions.scope != Scope::WholeGraph || options.match;
        report.warn(nothingToDraw ? "nothing matches, so no picture is written"
                                  : "nothing matches, so nothing is highlighted");
        if (nothingToDraw)
            return report;
    }
    const Result<void> drawn =
        sourceOf(model, query, std::move(answer), options)
            .and_then([&](const FigureSource& source) {
                return Figures::prepare(source, figureOptions, interruptibleWriting());
            })
            .and_then([&](const Figures& figures) { return draw(figures, *format, options, report); });
    return drawn ? report : report.fail(drawn.error().message);
}

} // namespace

ExitStatus runRender(const RenderOptions& options, char* program) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // Qt's remarks about the locale and the desktop session mean nothing to a script.
    QLoggingCategory::setFilterRules("*.warning=false");
    int count = 1;
    const QGuiApplication application(count, &program);
    return render(options).print();
}

} // namespace opscope
