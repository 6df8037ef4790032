#include "app/cli/offscreen_application.h"
#include "app/cli/subcommand.h"
#include "app/console/interruption.h"
#include "app/options/render_options.h"
#include "core/diagram/part.h"
#include "core/graph/encoding.h"
#include "core/layout/layout_engine.h"
#include "core/operations/picking.h"
#include "core/view/view_file.h"
#include "ui/compare/twins.h"
#include "ui/inspector/shades.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"
#include "ui/views/view_figure.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* renderExamples = R"(Examples:
  opscope render model.onnx -o model.svg
  opscope render model.onnx --overview --fit slide -o architecture.pdf
  opscope render model.onnx --group layer1/layer1.0 --style clean --fit column -o block.pdf
  opscope render model.onnx -p attention -o attention.html
  opscope render figure.opv -o figure.svg
  opscope render model.onnx --fold known -o blocks.svg
  opscope render model.onnx --unfold -o everything.pdf
  opscope render model.onnx -q "from Conv to Add" --only-matches -o sums.png
  opscope render model.onnx -f query.opq --match 7 --only-matches -o path.svg
  opscope render model.onnx -p gelu --contact-sheet --grey --legend -o gelus.pdf
  opscope render model.onnx --time --colour-by run.microseconds -o times.svg
  opscope render model.onnx --against fused.onnx --side-by-side -o changes.pdf
  opscope render model.onnx -p silu --steps --caption -o search.pdf)";

using Scope = FigureOptions::Scope;

/// In place of the folding that `view` has.
void refold(View& view, const Revision& revision, const RenderArguments& options,
            const std::vector<NodeId>& matched, const BlockChoice& blocks) {
    const Model& model = *revision.model;
    view = {.graph = view.graph,
            .hidesShapeArithmetic = view.hidesShapeArithmetic,
            .hidesQuantizers = view.hidesQuantizers,
            .retouches = view.retouches};
    // A match that lies wholly in a body or function would not be seen in the main graph.
    if (!matched.empty() && !options.overview &&
        std::ranges::none_of(matched, [&](NodeId id) { return model[id].graph == mainGraphId; }))
        view.graph = model[matched.front()].graph;
    // Closed modules would hide the blocks that were asked for.
    if (!blocks.isEmpty()) {
        view.outline = revision.architecture.outlineWith(model, blocks);
        view.folding.closeBlocks(*view.outline, revision.outline);
        if (blocks.repeated)
            view.folding.closeRepeats(*view.outline);
        return;
    }
    if (!options.unfold)
        view.folding = Folding::initial(model, revision.outline);
    for (const NodeId id : matched)
        view.folding.openWayTo(revision.outline, revision.outline.groupOf[id.index]);
}

/// Makes the K-th match the current one, or records the search from a node.
Result<void> pickOrTrace(FigureSource& source, const Query& query, const RenderArguments& options,
                         Scope scope) {
    const Answer& answer = *source.answer;
    if (options.match) {
        const Result<PickedMatch> picked = pickMatch(answer, *options.match, "--match");
        if (!picked)
            return errorOf(picked);
        source.pick = {picked->place, picked->nodes};
        // Unlike the window, a figure of one match leaves the others out.
        auto alone = std::make_shared<Highlight>(answer.model());
        alone->addPick(answer, picked->place, picked->nodes);
        source.colouring.set(Priority::Answer, {.keys = keysOf(answer), .marks = std::move(alone)});
    }
    if (scope != Scope::Steps)
        return {};
    return (options.startAt ? nodeCalled(answer.model(), *options.startAt) : NodeId())
        .and_then([&](NodeId start) { return Trace::record(answer.analyses(), query, start); })
        .map([&](const std::shared_ptr<const Trace>& trace) { source.trace = trace; });
}

/// The query of the flags, or else the view's.
Result<std::optional<GivenQuery>> queryOf(const RenderArguments& options,
                                          const std::optional<SavedView>& view, bool isNeeded) {
    if (options.query.given() || (isNeeded && (!view || trimmed(view->query).empty())))
        return resolveQuery(options.query);
    if (!view || trimmed(view->query).empty())
        return std::nullopt;
    return resolveQuery(QueryAsText{view->query}).map([&](GivenQuery query) {
        query.title = view->queryTitle;
        return query;
    });
}

/// With what the flags change in it.
Result<std::optional<SavedView>> viewOf(const RenderArguments& options) {
    if (!isViewFile(options.input))
        return options.model ? failure("--model is for a view; with a model, give that model alone")
                             : Result<std::optional<SavedView>>();
    Result<SavedView> view = readView(options.input);
    const Result<Given> given = view ? options.sizes.given() : errorOf(view);
    if (!given)
        return errorOf(given);
    view->model = options.model.value_or(view->model);
    if (std::error_code absent; !std::filesystem::exists(view->model, absent))
        return failure(fmt::format("{}: the view's model {} is missing; say where it is with --model",
                                   printable(options.input), printable(view->model.string())));
    for (const auto& [name, size] : given->sizes)
        view->sizes[name] = size;
    for (const auto& [name, type] : given->inputs)
        view->inputTypes[name] = spellValueType(type);
    if (options.query.given() || options.match)
        view->pick.reset();
    return std::optional(std::move(*view));
}

/// One run of the command. Each step notes in the report why it failed.
class Rendering {
public:
    Rendering(const RenderArguments& options, std::optional<SavedView> view, FigureOptions figure,
              Report& report)
        : options_(options), view_(std::move(view)), figure_(std::move(figure)), report_(report) {}

    Result<void> run(PictureFormat format) {
        const bool needsQuery = figure_.scope >= Scope::AllMatches || options_.match;
        Result<std::optional<GivenQuery>> query = queryOf(options_, view_, needsQuery);
        if (!query)
            return errorOf(query);
        query_ = std::move(*query);
        model_ = report_.load(view_ ? view_->model.string() : options_.input, options_.sizes);
        const std::optional<Measured> measured =
            model_ ? measureAndReport(model_, options_.measures, report_) : std::nullopt;
        if (!measured)
            return {};
        measured_ = *measured;
        if (Result<void> found = view_ ? openView() : openModel();
            !found || report_.status == ExitStatus::Error)
            return found;
        if (source_.answer && source_.answer->count() == 0 && figure_.scope != Scope::Steps) {
            report_.warn(needsQuery ? "nothing matches, so no picture is written"
                                    : "nothing matches, so nothing is highlighted");
            if (needsQuery)
                return {};
        }
        return (query_ ? pickOrTrace(source_, query_->query, options_, figure_.scope) : Result<void>())
            .and_then([&] { return arrange(); })
            .and_then([&] { return colour(source_); })
            .and_then([&] { return options_.sideBySide ? addOtherModel() : Result<void>(); })
            .and_then([&] { return report_.status == ExitStatus::Error ? Result<void>() : draw(format); });
    }

private:
    Result<void> openModel() {
        source_ = {std::make_shared<const Revision>(model_), std::make_shared<LayoutEngine>()};
        source_.analyses = Analyses::of(model_)->with(measured_.measurements);
        const std::optional<Matched> matched =
            query_ ? matchAndReport(source_.analyses, *query_, report_) : std::nullopt;
        if (!matched)
            return {};
        source_.answer = matched->answer;
        source_.queryTitle = toQt(validUtf8(query_->title));
        source_.queryText = toQt(validUtf8(query_->source));
        source_.colouring.set(Priority::Answer, layerOf(*source_.answer));
        return {};
    }

    Result<void> openView() {
        if (query_) {
            view_->query = query_->source;
            view_->queryTitle = query_->title;
        }
        // The picture of a visible part is made with the view, so it has to know the shade.
        view_->colourBy = options_.colourBy.value_or(view_->colourBy);
        // As in the window, groups are those of the model without sizes.
        return figureOf(*view_, std::make_shared<const Revision>(modelAsStored(model_)),
                        std::make_shared<LayoutEngine>(), figure_, {}, measured_.measurements)
            .map([&](ViewFigure figure) {
                source_ = std::move(figure.source);
                report_.warnOfAll(figure.warnings);
                if (!figure.missing.empty())
                    report_.warn(missingNotice(figure.missing, figure.missing.size()));
                if (source_.answer && source_.answer->count() == 0)
                    report_.status = ExitStatus::NothingFound;
            });
    }

    /// Folds, hides, titles and selects as the flags say.
    Result<void> arrange() {
        View& view = source_.view;
        const Revision& revision = *source_.revision;
        view.hidesShapeArithmetic = view.hidesShapeArithmetic || options_.hideShapeArithmetic;
        view.hidesQuantizers = view.hidesQuantizers || options_.hideQuantizers;
        if (options_.title) {
            auto titled = std::make_shared<Retouches>(view.retouches ? *view.retouches : Retouches());
            titled->title = *options_.title;
            view.retouches = std::move(titled);
        }
        const BlockChoice blocks =
            chosenBlocks(source_.analyses, options_.folds, query_,
                         source_.answer ? std::optional(Matched{source_.answer}) : std::nullopt, report_);
        if (!view_ || options_.unfold || options_.overview || !blocks.isEmpty()) {
            // A block's id is of the outline that goes.
            std::erase_if(source_.selection, [&](const Item& item) {
                return std::holds_alternative<GroupId>(item) &&
                       !revision.outline.has(std::get<GroupId>(item));
            });
            refold(view, revision, options_,
                   source_.pick ? source_.pick->nodes : (source_.answer ? source_.answer->nodes() : Path()),
                   blocks);
        }
        if (!options_.group)
            return {};
        return moduleCalled(revision.outline, *options_.group).map([&](GroupId group) {
            source_.selection = {group};
        });
    }

    Result<void> colour(FigureSource& source) const {
        if (std::optional<Layer> differences =
                layerOfDifferences(source.analyses, options_.colourBy || (view_ && !view_->colourBy.empty())))
            source.colouring.set(Priority::Difference, std::move(*differences));
        if (!options_.colourBy)
            return {};
        return layerOfShade(source.analyses, *options_.colourBy).map([&](Layer layer) {
            source.colouring.set(Priority::Quantity, std::move(layer));
        });
    }

    Result<void> addOtherModel() {
        if (!measured_.comparison)
            return failure("--side-by-side needs another model: give --against");
        const Result<ModelPtr> model = measured_.otherModelSizedLike(*model_);
        if (!model)
            return errorOf(model);
        FigureSource other{std::make_shared<const Revision>(*model),
                           source_.engine,
                           {.hidesShapeArithmetic = source_.view.hidesShapeArithmetic,
                            .hidesQuantizers = source_.view.hidesQuantizers}};
        other.analyses = Analyses::of(*model)->with(measured_.ofOtherSide().measurements);
        // It lacks what was imported for the first, and is then drawn without.
        other.answer =
            query_ ? matchQuery(other.analyses, query_->query).result.map(&Matched::answer).value_or(nullptr)
                   : nullptr;
        std::ignore = colour(other);
        if (other.answer)
            other.colouring.set(Priority::Answer, layerOf(*other.answer));
        refold(other.view, *other.revision, options_, other.answer ? other.answer->nodes() : Path(), {});
        const Twins twins(*measured_.comparison, true, source_.revision, other.revision);
        std::set<Item> selected;
        for (const Item& item : source_.selection) {
            const auto* group = std::get_if<GroupId>(&item);
            const Outline& outline = source_.view.outline ? *source_.view.outline : source_.revision->outline;
            const std::vector<NodeId> nodes =
                group != nullptr ? outline.nodesIn(*group) : std::vector<NodeId>();
            for (const Item& part :
                 group != nullptr ? std::vector<Item>(nodes.begin(), nodes.end()) : std::vector{item})
                std::ranges::copy(twins.standInsFor(part), std::inserter(selected, selected.end()));
        }
        other.selection.assign(selected.begin(), selected.end());
        source_.beside = std::make_shared<const FigureSource>(std::move(other));
        return {};
    }

    Result<void> draw(PictureFormat format) {
        Result<Figures> figures = Figures::prepare(std::move(source_), figure_, interruptibleWriting());
        const Result<std::vector<std::filesystem::path>> paths =
            figures ? figures->save(options_.output, format) : errorOf(figures);
        if (!paths)
            return errorOf(paths);
        for (const std::filesystem::path& path : *paths) {
            if (path != options_.output)
                report_.output += printable(path.string()) + '\n';
        }
        if (figures->isCutShort())
            report_.warn(fmt::format("only the first {} are drawn; --limit raises that", figure_.most));
        if (figures->smallestScale() < 1 && !figure_.scale)
            report_.warn(fmt::format(
                "the picture is drawn at a scale of {:.2g} to fit in a PNG; SVG and PDF keep all detail",
                figures->smallestScale()));
        if (const std::optional<Page>& page = figures->pageWithSmallestText();
            page && page->smallestText() < smallestReadableText)
            report_.warn(smallTextWarning(*page, figure_, true));
        return {};
    }

    const RenderArguments& options_;
    std::optional<SavedView> view_;
    FigureOptions figure_;
    Report& report_;
    std::optional<GivenQuery> query_;
    ModelPtr model_;
    Measured measured_;
    FigureSource source_;
};

Report render(const RenderArguments& options) {
    Report report;
    const std::optional<PictureFormat> format = pictureFormatOf(toQt(options.output));
    if (!format)
        return report.fail(
            fmt::format("cannot tell the format of {}: its name must end in .svg, .png, .pdf, .html or .dot",
                        printable(options.output)));
    const Result<void> drawn =
        (format == PictureFormat::Dot ? Result<void>() : requireFont())
            .and_then([&] { return viewOf(options); })
            .and_then([&](const std::optional<SavedView>& view) {
                return options.appliedTo(view ? figureOptionsOf(*view) : FigureOptions())
                    .and_then([&](const FigureOptions& figure) {
                        return Rendering(options, view, figure, report).run(*format);
                    });
            });
    return drawn ? report : report.fail(drawn.error().message);
}

ExitStatus runRender(const RenderArguments& options, char* program) {
    const OffscreenApplication application(program);
    return render(options).print();
}

const Subcommand
    renderCommand({.place = 50,
                   .name = "render",
                   .summary = "Draw a model or a saved view, with a query's answer lit up",
                   .typicalUse = "opscope render model.onnx -f query.opq --only-matches -o figure.svg",
                   .examples = renderExamples},
                  addRenderOptions, runRender);

} // namespace
} // namespace opscope
