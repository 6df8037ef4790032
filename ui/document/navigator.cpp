#include "ui/document/navigator.h"

#include <QLineF>

#include <algorithm>

namespace opscope {
namespace {

constexpr double readableZoom = 0.7;
/// At this zoom the smallest text is still over 9 pixels.
constexpr double smallestForPage = 0.92;
/// Badges can still be read at this zoom.
constexpr double smallestForPath = 0.6;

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
        const std::vector<NodeId> nodes = scene.outline().nodesIn(*group);
        const auto found =
            std::ranges::find_if(nodes, [&](NodeId id) { return !scene.model()[id].op->isConstant; });
        return found == nodes.end() ? NodeId() : *found;
    }
    return std::holds_alternative<NodeId>(item) ? std::get<NodeId>(item) : NodeId();
}

/// Each plan of an overview is a picture of its own.
bool showTheSamePart(const View& one, const View& other) {
    return one.graph == other.graph && one.only == other.only &&
           (one.outline == other.outline || (!one.page && !other.page));
}

} // namespace

Navigator::Navigator(ViewSession& view) : view_(view) {
    connect(&view, &ViewSession::sceneChanged, this, &Navigator::followScene);
    connect(&view, &ViewSession::aboutToLayOut, this, [this] {
        const std::optional<Anchor> anchor = clicked_ || !shown_ ? clicked_ : anchorInView(*shown_);
        if (anchor || isReturning_)
            view_.setUrgentNode((isReturning_ ? landmarks_.front() : *anchor).node);
    });
    connect(&view, &ViewSession::revealRequested, this,
            [this](const std::vector<Item>& items, const std::vector<ValueId>& companions) {
                const Viewpoint from = viewpoint();
                wanted_ = items;
                companions_ = companions;
                revealWhenPlaced();
                emit jumped(from, items);
            });
}

void Navigator::toggle(GroupId group, const QPointF& onScreen) {
    if (const QRectF rect = shown_ ? rectOf(*shown_, group) : QRectF(); !rect.isNull())
        clicked_ = Anchor{group, camera_.toScene(onScreen) - inletOf(*shown_, group, rect), onScreen, true,
                          someNodeOf(*shown_, group)};
    emit steered();
    view_.toggle(group);
}

void Navigator::forgetPlans() {
    emit steered();
    wanted_.clear();
    middle_.reset();
    sawAll_ = false;
    if (!shown_)
        return;
    wantsHome_ = isAtHome_ = isReturning_ = false;
    landmarks_.clear();
}

void Navigator::setViewport(const QSizeF& size) {
    const double middleBefore = camera_.screenCentre().x();
    camera_.setViewport(size);
    const QSizeF page = camera_.roomToFit() / smallestForPage;
    view_.setPage({page.width(), page.height()});
    for (Anchor& landmark : landmarks_)
        landmark.onScreen.rx() += camera_.screenCentre().x() - middleBefore;
    if (isAtHome_ && !isSeen_) {
        placeAtHome();
    } else if (middle_) {
        camera_.pin(middle_->inScene, camera_.screenCentre(), camera_.zoom());
        if (!isReturning_)
            landmarks_.clear();
    }
    emit moved();
}

void Navigator::setFooter(double height) {
    camera_.setFooter(height);
    setViewport(camera_.viewport());
}

void Navigator::pan(const QPointF& byPixels) {
    forgetPlans();
    camera_.pan(byPixels);
    emit moved();
    emit panned();
}

void Navigator::jumpTo(const QPointF& inScene) {
    const Viewpoint from = viewpoint();
    centreOn(inScene);
    emit jumped(from, {});
}

void Navigator::zoomAt(const QPointF& onScreen, double factor) {
    forgetPlans();
    camera_.zoomAt(onScreen, camera_.zoom() * factor);
    emit moved();
    emit panned();
}

void Navigator::magnify(double factor) {
    if (!shown_ || !isSeen_)
        return;
    Middle middle = middle_.value_or(Middle{camera_.visibleArea().center(), camera_.zoom()});
    middle.zoom *= factor;
    forgetPlans();
    middle_ = middle;
    camera_.pin(middle.inScene, camera_.screenCentre(), middle.zoom);
    emit moved();
}

void Navigator::leave(const Counterparts* counterparts) {
    // The nearest may be gone from the next revision.
    constexpr std::size_t mostTried = 32;
    std::vector<Anchor> anchors = std::exchange(landmarks_, {});
    if (shown_) {
        std::ranges::copy(anchorsInView(*shown_, mostTried), std::back_inserter(anchors));
        sawAll_ = shown_->geometry().complete && camera_.visibleArea().contains(shown_->bounds());
    }
    if (counterparts == nullptr)
        anchors.clear();
    // What has been replaced is a last resort, since its replacement has another size.
    std::ranges::stable_partition(
        anchors, [&](const Anchor& anchor) { return counterparts->of(anchor.item) != Item(); });
    for (const Anchor& anchor : anchors) {
        const Item item = counterparts->successorOf(anchor.item);
        if (item == Item() || landmarks_.size() == mostTried ||
            std::ranges::count(landmarks_, item, &Anchor::item) > 0)
            continue;
        const Item node = anchor.node ? counterparts->successorOf(anchor.node) : Item();
        landmarks_.push_back({item, anchor.offset, anchor.onScreen, false,
                              node == Item() ? NodeId() : std::get<NodeId>(node)});
    }
    isReturning_ = !landmarks_.empty();
    wantsHome_ = !isReturning_;
    isAtHome_ = false;
    shown_.reset();
    clicked_.reset();
    middle_.reset();
    wanted_.clear();
    places_.clear();
}

Navigator::Viewpoint Navigator::viewpoint() const {
    // The nearest may be gone by then, if it is shape arithmetic or a match.
    constexpr std::size_t mostKept = 6;
    Viewpoint anchors = isReturning_ || !shown_ ? landmarks_ : anchorsInView(*shown_, mostKept);
    for (Anchor& anchor : anchors) {
        anchor.onScreen.rx() -= camera_.screenCentre().x();
        anchor.zoom = anchor.zoom.value_or(camera_.zoom());
    }
    return anchors;
}

QRectF Navigator::areaSeenFrom(const Scene& scene, const Viewpoint& viewpoint, QSizeF canvas) {
    for (const Anchor& anchor : viewpoint) {
        const double zoom = anchor.zoom.value_or(1);
        if (const QRectF rect = rectOf(scene, anchor.item); !rect.isNull())
            return {inletOf(scene, anchor.item, rect) -
                        (anchor.onScreen + QPointF(canvas.width() / 2, 0)) / zoom,
                    canvas / zoom};
    }
    return {};
}

void Navigator::returnTo(const ViewSettings& settings, const Viewpoint& viewpoint) {
    forgetPlans();
    clicked_.reset();
    landmarks_ = viewpoint;
    for (Anchor& landmark : landmarks_)
        landmark.onScreen.rx() += camera_.screenCentre().x();
    isReturning_ = !landmarks_.empty();
    wantsHome_ = wantsHome_ && !isReturning_;
    view_.change([&](ViewSettings& changed) { changed = settings; });
    if (isReturning_ && view_.sceneIsCurrent() && shown_->composition().view == view_.view())
        returnToLandmark();
}

void Navigator::fit() {
    constexpr double largestFit = 1.5;
    if (shown_)
        frame(shown_->bounds(), largestFit);
}

void Navigator::frame(const QRectF& area, double mostZoom) {
    const Viewpoint from = viewpoint();
    forgetPlans();
    camera_.pin(area.center(), camera_.centreOfRoom(), std::min(camera_.zoomToFit(area), mostZoom));
    emit moved();
    emit jumped(from, {});
}

void Navigator::goHome() {
    const Viewpoint from = viewpoint();
    emit steered();
    placeAtHome();
    emit jumped(from, {});
}

void Navigator::placeAtHome() {
    if (!shown_)
        return;
    isAtHome_ = true;
    isReturning_ = false;
    landmarks_.clear();
    middle_.reset();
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
        camera_.pin(bounds.center(), camera_.centreOfRoom(), std::min(fitting, 1.0));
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

std::vector<Navigator::Anchor> Navigator::anchorsInView(const Scene& scene, std::size_t most) const {
    std::vector<std::uint32_t> boxes = scene.boxesIn(camera_.visibleArea());
    if (boxes.empty())
        boxes = scene.boxesIn(scene.bounds());
    const QPointF centre = camera_.visibleArea().center();
    const auto nearest = std::span(boxes).first(std::min(boxes.size(), most));
    std::ranges::partial_sort(boxes, boxes.begin() + std::ssize(nearest), {}, [&](std::uint32_t box) {
        return QLineF(scene.cardRect(box).center(), centre).length();
    });
    std::vector<Anchor> anchors;
    for (const std::uint32_t box : nearest) {
        const Item item = scene.itemOf(box);
        // A value that many matches read has a box at each, and only the first is found again.
        if (std::holds_alternative<ValueId>(item) && scene.boxOf(item) != box && nearest.size() > 1)
            continue;
        anchors.push_back({.item = item,
                           .onScreen = camera_.toScreen(inletOf(scene, item, scene.cardRect(box))),
                           .node = someNodeOf(scene, item)});
    }
    return anchors;
}

std::optional<Navigator::Anchor> Navigator::anchorInView(const Scene& scene) const {
    const std::vector<Anchor> anchors = anchorsInView(scene, 1);
    return anchors.empty() ? std::nullopt : std::optional(anchors.front());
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
    camera_.pin(point, anchor.onScreen, anchor.zoom.value_or(camera_.zoom()));
    return true;
}

void Navigator::returnToLandmark() {
    camera_.setBounds(shown_->bounds());
    const bool isBack = std::ranges::any_of(
        landmarks_, [&](const Anchor& landmark) { return applyAnchor(*shown_, landmark); });
    isReturning_ = !shown_->geometry().complete;
    if (!isReturning_ && !isBack)
        placeAtHome();
    if (!isReturning_ && std::exchange(sawAll_, false))
        bringAllIntoView();
    revealWhenPlaced();
    emit moved();
}

void Navigator::bringAllIntoView() {
    const QRectF bounds = shown_->bounds();
    const double zoom = std::min(camera_.zoom(), camera_.zoomToFit(bounds));
    if (!camera_.visibleArea().contains(bounds) && zoom >= std::min(camera_.zoom(), readableZoom))
        camera_.pin(bounds.center(), camera_.centreOfRoom(), zoom);
}

void Navigator::followScene() {
    const ScenePtr before = std::exchange(shown_, view_.scene());
    if (!shown_)
        return;
    middle_.reset();
    if (isReturning_) {
        returnToLandmark();
        return;
    }
    landmarks_.clear();
    isAtHome_ = false;
    const View& now = shown_->composition().view;
    std::optional<Anchor> anchor = clicked_ || !before ? clicked_ : anchorInView(*before);
    if (before && !showTheSamePart(before->composition().view, now)) {
        const View& earlier = before->composition().view;
        if (anchor && !earlier.only && !earlier.page)
            (places_[earlier.graph] = *anchor).zoom = camera_.zoom();
        const auto place = now.only || now.page ? places_.end() : places_.find(now.graph);
        anchor = place == places_.end() ? std::nullopt : std::optional(place->second);
    } else if (before && anchor && before->isTopDown() != shown_->isTopDown()) {
        anchor->onScreen = camera_.screenCentre();
    }
    if (anchor && before && &before->outline() != &shown_->outline() && anchor->node)
        anchor->item = anchor->node;
    const double zoom = anchor && anchor->zoom ? *anchor->zoom : camera_.zoom();
    camera_.setBounds(shown_->bounds());

    const bool isSmall =
        shown_->geometry().complete && camera_.zoomToFit(shown_->bounds()) >= std::max(readableZoom, zoom);
    const bool wasRearranged = before && before->geometry().complete && !clicked_;
    if (wantsHome_ || (isSmall && wasRearranged) || !anchor || !applyAnchor(*shown_, *anchor)) {
        placeAtHome();
        wantsHome_ = !shown_->geometry().complete;
    }
    if (shown_->geometry().complete)
        clicked_.reset();
    if (before && before->geometry().complete)
        showNewNote(*before);
    revealWhenPlaced();
    emit moved();
}

void Navigator::showNewNote(const Scene& before) {
    const RetouchesPtr& earlier = before.composition().view.retouches;
    if (earlier == shown_->composition().view.retouches)
        return;
    constexpr double margin = 12;
    const QRectF visible = camera_.visibleArea();
    for (const Note& note : shown_->notes()) {
        const auto isSame = [&](const Note& other) {
            return other.item == note.item && other.lines == note.lines;
        };
        if (std::ranges::any_of(before.notes(), isSame) || !visible.contains(note.pointer.p2()) ||
            visible.contains(note.rect))
            continue;
        const QRectF wanted = note.rect.adjusted(-margin, -margin, margin, margin);
        const QPointF shift(
            std::max(wanted.right() - visible.right(), 0.0) + std::min(wanted.left() - visible.left(), 0.0),
            std::max(wanted.bottom() - visible.bottom(), 0.0) + std::min(wanted.top() - visible.top(), 0.0));
        isAtHome_ = false;
        camera_.pin(visible.center() + shift, camera_.screenCentre(), camera_.zoom());
        return;
    }
}

QRectF Navigator::withCompanions(QRectF area) const {
    if (camera_.zoomToFit(area) < smallestForPath)
        return area;
    std::vector<QRectF> rects;
    for (const ValueId value : companions_) {
        if (const QRectF rect = rectOf(*shown_, value); !rect.isNull())
            rects.push_back(rect);
    }
    std::ranges::sort(rects, std::greater<>(),
                      [&](const QRectF& rect) { return camera_.zoomToFit(area | rect); });
    for (const QRectF& rect : rects) {
        if (camera_.zoomToFit(area | rect) >= smallestForPath)
            area |= rect;
    }
    return area;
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
    const std::vector<Item> items = std::exchange(wanted_, {});
    QRectF all;
    for (const Item& item : items)
        all |= rectOf(*shown_, item);
    all = withCompanions(all);
    forgetPlans();

    constexpr double margin = 24;
    if (camera_.zoom() >= smallestForPath &&
        camera_.visibleArea().contains(all.adjusted(-margin, -margin, margin, margin)))
        return;
    const double preferred = camera_.zoom() < readableZoom ? 1 : camera_.zoom();
    if (const double zoom = std::min(preferred, camera_.zoomToFit(all)); zoom >= smallestForPath) {
        camera_.pin(all.center(), camera_.centreOfRoom(), zoom);
    } else {
        // Too long to see whole: its beginning goes near the side that it leads away from.
        const QPointF along = shown_->isTopDown() ? QPointF(0, 1) : QPointF(1, 0);
        const double sign =
            items.size() > 1 && QPointF::dotProduct(all.center() - first.center(), along) < 0 ? 1 : -1;
        const QPointF place = camera_.screenCentre() +
                              along * (sign * 0.65 * QPointF::dotProduct(camera_.screenCentre(), along));
        camera_.pin(inletOf(*shown_, items.front(), first), place, preferred);
    }
    emit moved();
}

} // namespace opscope
