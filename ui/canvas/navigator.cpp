#include "ui/canvas/navigator.h"

#include <QLineF>

#include <algorithm>

namespace opscope {
namespace {

constexpr double readableZoom = 0.7;

/// Null if the item is not placed. A flat group is where its first node is.
QRectF rectOf(const Scene& scene, const Item& item) {
    const auto* group = std::get_if<GroupId>(&item);
    if (const std::uint32_t frame = group != nullptr ? scene.frameOf(*group) : noIndex; frame != noIndex)
        return scene.frameRect(frame);
    const std::uint32_t box = scene.boxOf(item);
    return box == noIndex ? QRectF() : scene.cardRect(box);
}

/// Where the flow enters an item.
QPointF inletOf(const Scene& scene, const Item& item, const QRectF& rect) {
    const auto* group = std::get_if<GroupId>(&item);
    if (const std::uint32_t frame = group != nullptr ? scene.frameOf(*group) : noIndex; frame != noIndex)
        return {scene.geometry().frameAnchors[frame].x, scene.geometry().frameAnchors[frame].y};
    return scene.isTopDown() ? QPointF(rect.center().x(), rect.top())
                             : QPointF(rect.left(), rect.center().y());
}

NodeId someNodeOf(const Scene& scene, const Item& item) {
    if (const auto* group = std::get_if<GroupId>(&item)) {
        const std::vector<NodeId> nodes = scene.composition().revision->outline.nodesIn(*group);
        const auto found =
            std::ranges::find_if(nodes, [&](NodeId id) { return !scene.model()[id].op->isConstant; });
        return found == nodes.end() ? NodeId() : *found;
    }
    return std::holds_alternative<NodeId>(item) ? std::get<NodeId>(item) : NodeId();
}

} // namespace

Navigator::Navigator(ViewSession& view, Camera& camera) : view_(view), camera_(camera) {
    connect(&view, &ViewSession::sceneChanged, this, &Navigator::followScene);
    connect(&view, &ViewSession::aboutToLayOut, this, [this] {
        const std::optional<Anchor> anchor = clicked_ || !shown_ ? clicked_ : anchorInView(*shown_);
        if (anchor)
            view_.setUrgentNode(someNodeOf(*shown_, anchor->item));
    });
    connect(&view, &ViewSession::revealRequested, this, [this](const std::vector<Item>& items) {
        wanted_ = items;
        revealWhenPlaced();
    });
}

void Navigator::toggle(GroupId group, const QPointF& onScreen) {
    if (const QRectF rect = shown_ ? rectOf(*shown_, group) : QRectF(); !rect.isNull())
        clicked_ = Anchor{group, camera_.toScene(onScreen) - inletOf(*shown_, group, rect), onScreen, true};
    view_.toggle(group);
}

void Navigator::forgetPlans() {
    wanted_.clear();
    wantsHome_ = wantsHome_ && !shown_;
}

void Navigator::fit() {
    if (!shown_)
        return;
    constexpr double largestFit = 1.5;
    forgetPlans();
    camera_.pin(shown_->bounds().center(), camera_.screenCentre(),
                std::min(camera_.zoomToFit(shown_->bounds()), largestFit));
    emit moved();
}

void Navigator::goHome() {
    if (!shown_)
        return;
    const Scene& scene = *shown_;
    const QRectF bounds = scene.bounds();
    const double fitting = camera_.zoomToFit(bounds);
    const QPointF along = scene.isTopDown() ? QPointF(0, 1) : QPointF(1, 0);
    // An input counts for more than a chain of constants that happens to start higher.
    const auto lateness = [&](std::uint32_t box) {
        return std::pair(scene.diagram().boxes[box].kind != Diagram::Box::Kind::Input,
                         QPointF::dotProduct(scene.cardRect(box).topLeft(), along));
    };
    const std::vector<std::uint32_t> boxes = scene.boxesIn(bounds);
    if ((fitting >= readableZoom && scene.geometry().complete) || boxes.empty()) {
        camera_.pin(bounds.center(), camera_.screenCentre(), std::min(fitting, 1.0));
    } else {
        constexpr double margin = 28;
        const QRectF first = scene.cardRect(std::ranges::min(boxes, {}, lateness));
        const QPointF across = along.transposed();
        // What the first screen will hold is centred, as far as the input stays in view.
        const QSizeF screen = camera_.visibleArea().size() * camera_.zoom();
        QRectF top;
        for (const std::uint32_t box : scene.boxesIn(
                 scene.isTopDown() ? QRectF(bounds.left(), first.top(), bounds.width(), screen.height())
                                   : QRectF(first.left(), bounds.top(), screen.width(), bounds.height())))
            top |= scene.cardRect(box);
        const double slack = std::max(QPointF::dotProduct(camera_.screenCentre(), across) - 4 * margin, 0.0);
        const double shift =
            std::clamp(QPointF::dotProduct(top.center() - first.center(), across), -slack, slack);
        camera_.pin(inletOf(scene, {}, first) + across * shift,
                    across * QPointF::dotProduct(camera_.screenCentre(), across) + along * margin, 1);
    }
    emit moved();
}

std::optional<Navigator::Anchor> Navigator::anchorInView(const Scene& scene) const {
    std::vector<std::uint32_t> boxes = scene.boxesIn(camera_.visibleArea());
    if (boxes.empty())
        boxes = scene.boxesIn(scene.bounds());
    if (boxes.empty())
        return std::nullopt;
    const QPointF centre = camera_.visibleArea().center();
    const std::uint32_t box = std::ranges::min(boxes, {}, [&](std::uint32_t index) {
        return QLineF(scene.cardRect(index).center(), centre).length();
    });
    const Item item = scene.itemOf(box);
    return Anchor{item, {}, camera_.toScreen(inletOf(scene, item, scene.cardRect(box)))};
}

bool Navigator::applyAnchor(const Scene& scene, const Anchor& anchor) {
    const QRectF rect = rectOf(scene, anchor.item);
    if (rect.isNull())
        return false;
    QPointF point = inletOf(scene, anchor.item, rect) + anchor.offset;
    if (anchor.isOnTitle) {
        constexpr double inset = 6;
        point.setX(std::clamp(point.x(), rect.left() + inset, rect.right() - inset));
        point.setY(std::clamp(point.y(), rect.top() + inset, rect.bottom() - inset));
    }
    camera_.pin(point, anchor.onScreen, camera_.zoom());
    return true;
}

void Navigator::followScene() {
    const ScenePtr before = std::exchange(shown_, view_.scene());
    if (!shown_) {
        clicked_.reset();
        wanted_.clear();
        places_.clear();
        wantsHome_ = true;
        return;
    }
    const View& now = shown_->composition().view;
    std::optional<Anchor> anchor = clicked_ || !before ? clicked_ : anchorInView(*before);
    if (before &&
        (before->composition().view.graph != now.graph || before->composition().view.only != now.only)) {
        const View& earlier = before->composition().view;
        if (anchor && !earlier.only)
            places_.insert_or_assign(earlier.graph, std::pair(*anchor, camera_.zoom()));
        const auto place = now.only ? places_.end() : places_.find(now.graph);
        anchor = place == places_.end() ? std::nullopt : std::optional(place->second.first);
        if (anchor)
            camera_.zoomAt({}, place->second.second);
    } else if (before && anchor && before->isTopDown() != shown_->isTopDown()) {
        anchor->onScreen = camera_.screenCentre();
    }
    camera_.setBounds(shown_->bounds());

    const bool isSmall = shown_->geometry().complete &&
                         camera_.zoomToFit(shown_->bounds()) >= std::max(readableZoom, camera_.zoom());
    const bool wasRearranged = before && before->geometry().complete && !clicked_;
    if (wantsHome_ || (isSmall && wasRearranged) || !anchor || !applyAnchor(*shown_, *anchor)) {
        goHome();
        wantsHome_ = !shown_->geometry().complete;
    }
    if (shown_->geometry().complete)
        clicked_.reset();
    revealWhenPlaced();
    emit moved();
}

void Navigator::revealWhenPlaced() {
    if (wanted_.empty() || !shown_ || !view_.sceneIsCurrent())
        return;
    const QRectF first = rectOf(*shown_, wanted_.front());
    if (first.isNull()) {
        if (shown_->geometry().complete)
            wanted_.clear();
        return;
    }
    QRectF all;
    for (const Item& item : wanted_)
        all |= rectOf(*shown_, item);
    forgetPlans();

    constexpr double margin = 24;
    constexpr double smallestForPath = 0.6;
    if (camera_.zoom() >= smallestForPath &&
        camera_.visibleArea().contains(all.adjusted(-margin, -margin, margin, margin)))
        return;
    const double preferred = camera_.zoom() < readableZoom ? 1 : camera_.zoom();
    if (const double zoom = std::min(preferred, camera_.zoomToFit(all)); zoom >= smallestForPath) {
        camera_.pin(all.center(), camera_.screenCentre(), zoom);
    } else {
        // Too long to see whole: its beginning goes near the side that it leads away from.
        const QPointF along = shown_->isTopDown() ? QPointF(0, 1) : QPointF(1, 0);
        const double sign =
            wanted_.size() > 1 && QPointF::dotProduct(all.center() - first.center(), along) < 0 ? 1 : -1;
        const QPointF place = camera_.screenCentre() +
                              along * (sign * 0.65 * QPointF::dotProduct(camera_.screenCentre(), along));
        camera_.pin(inletOf(*shown_, wanted_.front(), first), place, preferred);
    }
    emit moved();
}

} // namespace opscope
