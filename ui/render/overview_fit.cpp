#include "ui/render/overview_fit.h"

#include "core/diagram/overview.h"
#include "core/layout/columns.h"

namespace opscope {

Result<bool> PageFitter::fits(const View& view, Extent page, double zoom) const {
    page = {page.width / zoom, page.height / zoom};
    const auto composition = compose(revision, view, style, sized);
    // Boxes cover far less than all of a picture, so a layout of more would be in vain.
    constexpr double densest = 0.6;
    double area = 0;
    for (const Sketch::Box& box : composition->sketch.boxes)
        area += box.size.width * box.size.height;
    if (area > densest * page.width * page.height)
        return false;
    return engine.layOut(composition->sketch, {stop}).map([&](LayoutEngine::Outcome outcome) {
        Geometry& geometry = outcome.geometry;
        if (view.page)
            wrapIntoColumns(geometry, style.flow, *view.page);
        return geometry.bounds.width <= page.width && geometry.bounds.height <= page.height;
    });
}

Result<View> PageFitter::overview(GraphId graph, Extent page) const {
    return planOverview(*revision->model, revision->architecture, graph, page, [&](const View& view) {
        return stop.stop_requested() ? cancelled() : fits(view, page);
    });
}

} // namespace opscope
