#include "app/commands.h"
#include "ui/jobs/layout_engine.h"
#include "ui/jobs/output_file.h"
#include "ui/render/picture.h"
#include "ui/render/strings.h"

#include <QGuiApplication>
#include <QLoggingCategory>
#include <fmt/format.h>

namespace opscope {
namespace {

View viewOf(const Document& document, const RenderOptions& options, const std::vector<NodeId>& matched) {
    const Model& model = *document.model;
    View view;
    view.hidesShapeArithmetic = options.hideShapeArithmetic;
    if (options.onlyMatches) {
        view.only = matched;
        view.context = options.context;
        return view;
    }
    // A match that lies wholly in a body or function would not be seen in the main graph.
    if (!matched.empty() &&
        std::ranges::none_of(matched, [&](NodeId id) { return model[id].graph == mainGraphId; }))
        view.graph = model[matched.front()].graph;
    if (!options.unfold)
        view.folding = Folding::initial(model, document.outline);
    for (const NodeId id : matched)
        view.folding.openWayTo(document.outline, document.outline.groupOf[id.index]);
    return view;
}

Result<void> draw(const ModelPtr& model, const std::optional<Answer>& answer, PictureFormat format,
                  const RenderOptions& options, Report& report) {
    const Result<Path> path = answer && options.match ? pickMatch(*answer, *options.match) : Path();
    if (!path)
        return errorOf(path);
    const auto document = std::make_shared<const Document>(model);
    const View view = viewOf(*document, options, answer && !options.match ? answer->nodes() : *path);
    const auto figure = composeFigure(
        document, view, {options.leftRight ? Flow::LeftRight : Flow::TopDown, !options.hideNames});
    Result<LayoutEngine::Outcome> layout = LayoutEngine().layOut(figure->sketch);
    if (!layout)
        return errorOf(layout);
    if (layout->hurriedSlices > 0)
        report.warn(hurriedNotice(layout->hurriedSlices));

    Picture picture{std::make_shared<const Scene>(figure, std::move(layout->geometry)),
                    {},
                    options.dark ? &Theme::dark() : &Theme::light(),
                    {}};
    Highlight highlight(*model);
    if (answer && options.match)
        highlight.addPick(*answer, *BigCount::parse(*options.match) - 1, *path);
    else if (answer)
        highlight.add(*answer);
    picture.overlay = Overlay(*picture.scene, highlight);
    const double scale = options.scale.value_or(picture.usualScale());
    if (format == PictureFormat::Png && !options.scale && scale < 1)
        report.warn(fmt::format(
            "the picture is drawn at a scale of {:.2g} to fit in a PNG; SVG and PDF keep all detail", scale));
    return picture.encode(format, scale).and_then([&](const QByteArray& bytes) {
        return writeOutputFile(toQt(options.output), bytes, model->path);
    });
}

Report render(const RenderOptions& options) {
    Report report;
    const std::optional<PictureFormat> format = pictureFormatOf(toQt(options.output));
    if (!format)
        return report.fail(
            fmt::format("cannot tell the format of {}: its name must end in .svg, .png, .pdf or .dot",
                        printable(options.output)));
    std::optional<GivenQuery> query;
    if (options.query.given() || options.onlyMatches || options.match) {
        Result<GivenQuery> resolved = resolveQuery(options.query);
        if (!resolved)
            return report.fail(resolved.error().message);
        query = std::move(*resolved);
    }
    const ModelPtr model = report.load(options.model);
    const std::optional<Answer> answer = model && query ? query->run(*model, report) : std::nullopt;
    if (report.status == ExitStatus::Error)
        return report;
    if (report.status == ExitStatus::NothingFound) {
        const bool nothingToDraw = options.onlyMatches || options.match;
        report.warn(nothingToDraw ? "nothing matches, so no picture is written"
                                  : "nothing matches, so nothing is highlighted");
        if (nothingToDraw)
            return report;
    }
    const Result<void> drawn = draw(model, answer, *format, options, report);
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
