#include "ui/figures/figures.h"

#include "core/base/limits.h"
#include "core/io/save_model.h"
#include "core/layout/layout_engine.h"
#include "core/match/path_index.h"
#include "ui/figures/legend.h"
#include "ui/render/strings.h"
#include "ui/render/trace_highlight.h"

#include <fmt/format.h>

#include <set>

namespace opscope {

Figures::Figures(FigureSource source, const FigureOptions& options, Control control)
    : source_(std::move(source)), options_(options), control_(std::move(control)) {}

Result<Figures> Figures::prepare(FigureSource source, const FigureOptions& options, const Control& control) {
    if (options.most > limits::pictures)
        return failure("one export can have at most " + counted(limits::pictures, "picture"));
    Figures figures(std::move(source), options, control);
    if (options.scope == Scope::Steps) {
        if (figures.source_.trace->steps().empty())
            return failure("the search has nowhere to begin, so there are no steps to draw");
        figures.isCutShort_ = figures.source_.trace->steps().size() > options.most;
    }
    if (options.scope != Scope::EachMatch && options.scope != Scope::ContactSheet)
        return figures;
    return figures.listPicks().map([&] { return std::move(figures); });
}

Result<void> Figures::listPicks() {
    const Answer& answer = *source_.answer;
    if (answer.walk() != nullptr) {
        return PathIndex::build(*answer.walk(), control_).and_then([&](const PathIndex& index) {
            isCutShort_ = index.count() > options_.most;
            return index.paths(0, options_.most, control_).map([&](const std::vector<Path>& paths) {
                for (const Path& path : paths)
                    picks_.push_back({picks_.size(), path});
            });
        });
    }
    const std::size_t count = answer.matches() != nullptr ? answer.count() : 1;
    isCutShort_ = count > options_.most;
    while (picks_.size() < std::min(count, options_.most)) {
        const Path nodes = answer.pick(picks_.size() + 1).value();
        picks_.push_back(
            {picks_.size(), nodes.empty() ? Path{answer.matches()->list[picks_.size()].root} : nodes});
    }
    return {};
}

std::size_t Figures::pageCount() const {
    if (options_.scope == Scope::Steps)
        return std::min(source_.trace->steps().size(), options_.most);
    return options_.scope == Scope::EachMatch ? picks_.size() : 1;
}

Result<ScenePtr> Figures::layOut(const View& view) {
    const auto composition = compose(source_.revision, view, options_.style, source_.sized);
    // In a series, progress is told by the page.
    const Control control = picks_.empty() ? control_ : Control{control_.stop};
    return source_.engine->layOut(composition->sketch, control).map([&](Geometry geometry) {
        return std::make_shared<const Scene>(composition, std::move(geometry));
    });
}

QString Figures::titleOf(const Pick& pick) const {
    const QueryKind kind = source_.answer->kind();
    return (kind == QueryKind::Walk ? "Path " : (kind == QueryKind::Repeat ? "Chain " : "Match ")) +
           toQt((pick.number + 1).brief());
}

Result<Picture> Figures::pictureOf(const Pick& pick) {
    return layOut({.only = pick.nodes, .context = options_.context}).map([&](const ScenePtr& scene) {
        Highlight alone(scene->model());
        alone.addPick(*source_.answer, pick.number, pick.nodes);
        return Picture{
            scene, Overlay(*scene, alone), {}, options_.scope == Scope::ContactSheet ? titleOf(pick) : ""};
    });
}

Result<Picture> Figures::pictureOfStep(std::size_t place) {
    const std::span<const TraceStep> steps = std::span(source_.trace->steps()).first(pageCount());
    if (!traceScene_) {
        std::set<NodeId> touched;
        for (const TraceStep& step : steps) {
            if (step.node && !source_.revision->model->nodes[step.node.index].op->isConstant)
                touched.insert(step.node);
        }
        touched.insert(steps.front().node);
        const Result<ScenePtr> scene =
            layOut({.only = std::vector(touched.begin(), touched.end()), .context = options_.context});
        if (!scene)
            return errorOf(scene);
        traceScene_ = *scene;
    }
    Picture picture{traceScene_, Overlay(*traceScene_, *layerOf(*source_.trace, place).marks)};
    // A frame is a window of one size that follows the search. Badges reach beyond the boxes.
    const QRectF whole = picture.extent().adjusted(-50, 0, 20, 0);
    QRectF window(QPointF(),
                  whole.size().boundedTo(traceScene_->isTopDown() ? QSizeF(1000, 760) : QSizeF(1300, 700)));
    const NodeId node = steps[place].node ? steps[place].node : steps[place].from;
    const std::uint32_t box = node ? traceScene_->boxOf(node) : noIndex;
    window.moveCenter(box != noIndex ? traceScene_->cardRect(box).center() : whole.center());
    window.moveTo(
        std::round(std::max(std::min(window.left(), whole.right() - window.width()), whole.left())),
        std::round(std::max(std::min(window.top(), whole.bottom() - window.height()), whole.top())));
    picture.area = window;
    return picture;
}

Result<std::vector<Picture>> Figures::picturesOn(std::size_t place) {
    const auto alone = [](Picture picture) { return std::vector{std::move(picture)}; };
    const auto lit = [&](const View& view, const Highlight& highlight, const Shader& fill) {
        return layOut(view).map(
            [&](const ScenePtr& scene) { return alone({scene, Overlay(*scene, highlight, fill)}); });
    };
    Highlight matches(*source_.revision->model);
    std::vector<Picture> sheet;
    switch (options_.scope) {
    case Scope::WholeGraph:
        return lit(source_.view, *source_.colouring.marks(*source_.revision->model),
                   source_.colouring.fill());
    case Scope::VisiblePart: return alone(source_.visiblePart);
    case Scope::AllMatches:
        matches.add(*source_.answer);
        return lit({.only = source_.answer->nodes(), .context = options_.context}, matches, {});
    case Scope::Picked: return pictureOf(*source_.pick).map(alone);
    case Scope::EachMatch: return pictureOf(picks_[place]).map(alone);
    case Scope::Steps: return pictureOfStep(place).map(alone);
    case Scope::ContactSheet: break;
    }
    for (const Pick& pick : picks_) {
        control_.report("Laying out", static_cast<double>(sheet.size()) / static_cast<double>(picks_.size()));
        Result<Picture> picture = pictureOf(pick);
        if (!picture)
            return errorOf(picture);
        sheet.push_back(std::move(*picture));
    }
    return sheet;
}

std::vector<LegendKey> Figures::keys() const {
    if (options_.scope == Scope::Steps)
        return layerOf(*source_.trace, 0).keys;
    if (options_.scope != Scope::WholeGraph && options_.scope != Scope::VisiblePart)
        return keysOf(*source_.answer);
    std::vector<LegendKey> keys;
    for (const auto& [priority, layer] : source_.colouring.shown())
        keys.insert(keys.begin(), layer->keys.begin(), layer->keys.end());
    return keys;
}

Result<Page> Figures::page(std::size_t place) {
    if (control_.stopped())
        return cancelled();
    return picturesOn(place).map([&](std::vector<Picture> pictures) {
        Page page{std::move(pictures), options_.theme, options_.isTransparent};
        if (options_.hasLegend)
            page.legend = legendOf(page.pictures.front(), keys(), *page.theme);
        if (options_.hasCaption)
            page.code = source_.queryText.trimmed();
        if (options_.scope == Scope::Steps) {
            page.caption = QString("%1. ").arg(place + 1) + toQt(source_.trace->sentence(place));
            page.captionLines = 3;
        } else if (options_.hasCaption && options_.scope == Scope::EachMatch) {
            page.caption = titleOf(picks_[place]) + " of";
        }
        // A figure travels without the warnings that came with it.
        if (source_.answer && !source_.answer->complete())
            page.warning = asSentence(source_.answer->whyIncomplete());
        return page;
    });
}

std::filesystem::path Figures::pathOf(const std::filesystem::path& path, PictureFormat format,
                                      std::size_t place) const {
    if (options_.scope != Scope::EachMatch &&
        (options_.scope != Scope::Steps || format == PictureFormat::Pdf))
        return path;
    std::string numbered = path.string();
    return numbered.insert(std::min(numbered.rfind('.'), numbered.size()),
                           fmt::format("-{:0{}}", place + 1, std::to_string(pageCount()).size()));
}

Result<std::vector<std::filesystem::path>> Figures::save(const std::filesystem::path& path,
                                                         PictureFormat format) {
    if (format == PictureFormat::Dot && options_.scope == Scope::ContactSheet)
        return failure("a contact sheet cannot be written as DOT; take SVG, PNG or PDF");
    const auto pageAt = [this](std::size_t place) {
        if (pageCount() > 1)
            control_.report("Drawing", static_cast<double>(place) / static_cast<double>(pageCount()));
        return page(place);
    };
    const auto encodePage = [&](const Page& page) {
        const double scale = options_.scale.value_or(usualScale(page, format));
        smallestScale_ = std::min(smallestScale_, scale);
        return encode(page, format, scale);
    };
    const bool isBooklet = options_.scope == Scope::Steps && format == PictureFormat::Pdf;
    StagedFiles files(filesOf(*source_.revision->model));
    std::vector<std::filesystem::path> paths;
    for (std::size_t place = 0; place < (isBooklet ? 1 : pageCount()); ++place) {
        paths.push_back(pathOf(path, format, place));
        const Result<void> added =
            (isBooklet ? encodePdf(pageCount(), pageAt, options_.scale.value_or(1))
                       : pageAt(place).and_then(encodePage))
                .and_then([&](const QByteArray& bytes) {
                    return files.add(paths.back(), std::string_view(bytes.constData(), bytes.size()));
                });
        if (!added)
            return errorOf(added);
    }
    if (control_.stopped())
        return cancelled();
    return files.commit().map([&] { return paths; });
}

} // namespace opscope
