#include "ui/tour/slides.h"

#include "ui/render/strings.h"
#include "ui/views/view_figure.h"

namespace opscope {
namespace {

struct Slide {
    SavedView view;
    std::string title;
    std::string text;
};

std::vector<Slide> slidesIn(const Tour& tour) {
    std::vector<Slide> slides;
    for (const TourStep& step : tour.steps) {
        const std::string& title = step.title.empty() ? step.view.retouches.title : step.title;
        slides.push_back({step.isExercise ? withoutAnswer(step.view) : step.view, title, step.text});
        if (step.isExercise)
            slides.push_back({step.view, title.empty() ? "Solution" : title + ": solution"});
    }
    return slides;
}

std::vector<Item> itemsInView(const Picture& canvas) {
    const Scene& scene = *canvas.scene;
    const QRectF area = canvas.area.value_or(scene.bounds());
    std::vector<Item> items;
    for (const std::uint32_t box : scene.boxesIn(area)) {
        if (area.contains(scene.cardRect(box).center()))
            items.push_back(scene.itemOf(box));
    }
    return items;
}

/// All that the step's canvas had if that can be read, and otherwise the boxes that were in view.
Result<Page> pageOf(Slide slide, const RevisionPtr& revision, const std::shared_ptr<LayoutEngine>& engine,
                    const Control& control) {
    SavedView& view = slide.view;
    view.figure.reset();
    view.retouches.title = slide.title;
    FigureOptions options = figureOptionsOf(view);
    options.sheet = sheetCalled("slide").value();
    options.hasCaption = true;
    const auto draw = [&]() -> Result<Page> {
        return figureOf(view, revision, engine, options, control)
            .and_then([&](ViewFigure figure) {
                figure.source.remarks = toQt(slide.text);
                FigureOptions drawn = options;
                if (options.scope == FigureOptions::Scope::VisiblePart) {
                    figure.source.selection = itemsInView(figure.source.visiblePart);
                    drawn.scope = FigureOptions::Scope::Selection;
                }
                return Figures::prepare(std::move(figure.source), drawn, control);
            })
            .and_then([](Figures figures) { return figures.page(0); });
    };
    Result<Page> whole = draw();
    if (!whole || whole->smallestText() >= smallestReadableText)
        return whole;
    options.scope = FigureOptions::Scope::VisiblePart;
    Result<Page> part = draw();
    return control.stopped() || (part && part->smallestText() > whole->smallestText()) ? part : whole;
}

} // namespace

Result<std::string> slidesOf(const Tour& tour, const RevisionPtr& revision,
                             const std::shared_ptr<LayoutEngine>& engine, const Control& control) {
    const std::vector<Slide> slides = slidesIn(tour);
    return encodePdf(
               slides.size(),
               [&](std::size_t place) {
                   control.report("Drawing", static_cast<double>(place) / static_cast<double>(slides.size()));
                   return pageOf(slides[place], revision, engine, {control.stop}).map_error([&](Error error) {
                       error.message = "slide " + std::to_string(place + 1) + ": " + error.message;
                       return error;
                   });
               })
        .map(&QByteArray::toStdString);
}

} // namespace opscope
