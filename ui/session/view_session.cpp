#include "ui/session/view_session.h"

#include "ui/render/strings.h"

#include <algorithm>

namespace opscope {
namespace {

/// A function is reached straight from the main graph, since it may have many callers.
std::vector<GraphId> trailTo(const Model& model, GraphId graph) {
    std::vector<GraphId> trail{graph};
    while (trail.back() != mainGraphId)
        trail.push_back(model[trail.back()].owner ? model[model[trail.back()].owner].graph : mainGraphId);
    std::ranges::reverse(trail);
    return trail;
}

/// The node beside which an item is drawn. A value without one is an input that nothing reads.
NodeId nodeNear(const Model& model, const Item& item) {
    NodeId node = std::holds_alternative<NodeId>(item) ? std::get<NodeId>(item) : NodeId();
    if (const auto* value = std::get_if<ValueId>(&item)) {
        const std::span<const Use> uses = model.uses[value->index];
        node = model[*value].producer || uses.empty() ? model[*value].producer : uses.front().node;
    }
    if (node && model[node].op->isConstant && !model.consumers[node.index].empty())
        return model.consumers[node.index].front();
    return node;
}

} // namespace

ViewSession::ViewSession(const ModelSession& model, const MatchSession& match, const PinSession& pins,
                         const LayoutEngine::Settings& layout)
    : model_(model), match_(match), pins_(pins), engine_(std::make_shared<LayoutEngine>(layout)) {
    connect(&model, &ModelSession::changed, this, &ViewSession::resetForRevision);
    connect(&match, &MatchSession::answerChanged, this, [this] {
        updateHighlight();
        layOutIfNeeded();
    });
    connect(&pins, &PinSession::changed, this, &ViewSession::updateHighlight);
    connect(&match, &MatchSession::pickChanged, this, [this] {
        updateHighlight();
        if (const std::optional<Pick>& pick = match_.pick())
            reveal({pick->nodes.begin(), pick->nodes.end()});
    });
}

void ViewSession::resetForRevision() {
    const RevisionPtr earlier = std::exchange(revision_, model_.revision());
    const Revision& revision = *revision_;
    settings_.trail = {mainGraphId};
    const Folding folding =
        std::exchange(settings_.folding, Folding::initial(*revision.model, revision.outline));
    if (earlier && model_.isRevision())
        settings_.folding.follow(revision.outline, folding, earlier->outline);
    settings_.focus = {};
    instead_.reset();
    shader_ = {};
    scene_.reset();
    updateHighlight();
    setScene(nullptr);
    emit settingsChanged();
    layOutAgain();
}

void ViewSession::change(const std::function<void(ViewSettings&)>& edit) {
    ViewSettings changed = settings_;
    edit(changed);
    if (changed == settings_)
        return;
    settings_ = std::move(changed);
    layOutIfNeeded();
    emit settingsChanged();
}

void ViewSession::toggle(GroupId group) {
    change([&](ViewSettings& settings) {
        settings.folding.set(group, settings.folding[group] == Fold::Closed ? Fold::Open : Fold::Closed);
    });
}

void ViewSession::enter(GraphId graph) {
    const Model& model = *model_.revision()->model;
    change([&](ViewSettings& settings) {
        const auto leadsThere = [&](NodeId node) {
            return std::ranges::count(model.graphsBelow(node), graph) > 0;
        };
        if (const auto known = std::ranges::find(settings.trail, graph); known != settings.trail.end())
            settings.trail.erase(known + 1, settings.trail.end());
        else if (std::ranges::any_of(model[settings.trail.back()].nodes, leadsThere))
            settings.trail.push_back(graph);
        else
            settings.trail = trailTo(model, graph);
        settings.focus = {};
        settings.onlyMatches = false;
    });
}

void ViewSession::reveal(const std::vector<Item>& items) {
    if (items.empty() || std::holds_alternative<std::monostate>(items.front()))
        return;
    const Model& model = *model_.revision()->model;
    const Outline& outline = model_.revision()->outline;
    const bool isPartial = view().only.has_value();
    const bool inPartialView =
        isPartial && scene_ && !std::holds_alternative<GroupId>(items.front()) &&
        std::ranges::all_of(items, [&](const Item& item) { return scene_->boxOf(item) != noIndex; });
    const auto isMatched = [&](const Item& item) {
        return std::holds_alternative<NodeId>(item) && match_.pick() &&
               std::ranges::count(match_.pick()->nodes, std::get<NodeId>(item)) > 0;
    };
    change([&](ViewSettings& settings) {
        if (inPartialView)
            return;
        settings.focus = {};
        // Stepping through paths or matches keeps them alone.
        settings.onlyMatches = settings.onlyMatches && (!isPartial || std::ranges::all_of(items, isMatched));
        for (const Item& item : items) {
            const auto* group = std::get_if<GroupId>(&item);
            const NodeId node = nodeNear(model, item);
            GraphId graph = group != nullptr ? outline[*group].graph : GraphId();
            if (group == nullptr)
                graph = node ? model[node].graph : model[std::get<ValueId>(item)].graph;
            if (graph != settings.trail.back())
                settings.trail = trailTo(model, graph);
            if (group != nullptr || node)
                settings.folding.openWayTo(outline, group != nullptr ? outline[*group].parent
                                                                     : outline.groupOf[node.index]);
        }
    });
    emit revealRequested(items);
}

View ViewSession::view() const {
    if (settings_.focus)
        return {.only = std::vector{settings_.focus}, .context = settings_.focusDistance};
    if (settings_.onlyMatches && match_.answer() && !match_.answer()->nodes().empty())
        return {.only = match_.answer()->nodes(), .context = settings_.matchContext};
    return {settings_.trail.back(), settings_.folding, settings_.hidesShapeArithmetic, std::nullopt, 0};
}

void ViewSession::setTheme(const Theme& theme) {
    theme_ = &theme;
    emit themeChanged();
}

void ViewSession::layOutIfNeeded() {
    // A new model clears the answer before this session has heard of it.
    if (revision_ == model_.revision() && requested_ != std::pair(view(), settings_.style))
        layOutAgain();
}

void ViewSession::layOutAgain() {
    if (!model_.revision())
        return;
    urgent_ = {};
    emit aboutToLayOut();
    const std::pair request(view(), settings_.style);
    requested_ = request;
    sceneIsCurrent_ = false;
    jobs_.start([this, revision = model_.revision(), request, urgent = urgent_,
                 engine = engine_](const Job& job) {
        const auto composition = compose(revision, request.first, request.second, urgent);
        const auto show = [&](Geometry geometry) {
            job.post([this, scene = std::make_shared<const Scene>(composition, std::move(geometry))] {
                setScene(scene);
            });
        };
        Result<LayoutEngine::Outcome> outcome = engine->layOut(composition->sketch, job.control, show);
        if (!outcome) {
            job.post([this, message = asSentence(outcome.error().message)] { emit layoutFailed(message); });
            return;
        }
        show(std::move(outcome->geometry));
        if (outcome->hurriedSlices > 0)
            job.post([this, message = asSentence(hurriedNotice(outcome->hurriedSlices))] {
                emit layoutHurried(message);
            });
    });
}

void ViewSession::setScene(ScenePtr scene) {
    scene_ = std::move(scene);
    sceneIsCurrent_ = scene_ != nullptr;
    updateOverlay();
    emit sceneChanged();
}

void ViewSession::showInstead(std::shared_ptr<const Highlight> highlight) {
    instead_ = std::move(highlight);
    updateOverlay();
}

void ViewSession::setShader(Shader shader) {
    shader_ = std::move(shader);
    updateHighlight();
}

void ViewSession::updateHighlight() {
    // A new model clears the answers before this session has heard of it.
    if (!revision_ || revision_ != model_.revision())
        return;
    auto highlight = std::make_shared<Highlight>(*revision_->model);
    const std::optional<Pick>& pick = match_.pick();
    bool isPinned = false;
    for (const Pin& pin : pins_.all()) {
        if (pin.answer)
            highlight->addPinned(*pin.answer, pin.palettePlace);
        isPinned = isPinned || (pin.answer && pins_.isBeingEdited(pin));
    }
    // A query that has just been pinned shows in its pin's colour.
    if (match_.answer() && (!isPinned || pick))
        highlight->add(*match_.answer(), pick ? Emphasis::Aside : Emphasis::Lit);
    if (match_.answer() && pick)
        highlight->addPick(*match_.answer(), pick->number, pick->nodes);
    highlight->shader = shader_;
    highlight_ = std::move(highlight);
    updateOverlay();
}

void ViewSession::updateOverlay() {
    overlay_ = scene_ && highlight() ? Overlay(*scene_, *highlight()) : Overlay();
    emit overlayChanged();
}

} // namespace opscope
