#include "ui/canvas/canvas.h"

#include "ui/canvas/item_help.h"
#include "ui/canvas/minimap.h"
#include "ui/render/scene_painter.h"

#include <QApplication>
#include <QGestureEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace opscope {
namespace {

/// Of a large selection, one item for each box in view.
std::vector<Item> itemsToMark(const Scene& scene, std::vector<Item> selected, const QRectF& area) {
    constexpr std::size_t mostMarked = 400;
    if (selected.size() <= mostMarked)
        return selected;
    std::vector<bool> isMarked(scene.diagram().boxes.size());
    std::erase_if(selected, [&](const Item& item) {
        const auto* value = std::get_if<ValueId>(&item);
        // Looking for a value's own box takes long.
        const NodeId producer = value != nullptr ? scene.model()[*value].producer : NodeId();
        const std::uint32_t box =
            value == nullptr ? scene.boxOf(item) : (producer ? scene.boxOf(producer) : noIndex);
        if (box == noIndex)
            return !std::holds_alternative<GroupId>(item);
        const bool isNeedless = isMarked[box] || !scene.cardRect(box).intersects(area);
        isMarked[box] = true;
        return isNeedless;
    });
    selected.resize(std::min(selected.size(), mostMarked));
    return selected;
}

} // namespace

Canvas::Canvas(ViewSession& view, Navigator& navigator, GraphSelection& selection)
    : view_(view),
      navigator_(navigator),
      camera_(navigator.camera()),
      selection_(selection),
      minimap_(new Minimap(view, camera_, this)) {
    setObjectName("canvas");
    setAccessibleName("Graph");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 200);
    grabGesture(Qt::PinchGesture);

    const auto repaintLater = [this] { update(); };
    connect(&view, &ViewSession::sceneChanged, this, [this] {
        setHover({});
        stepper_.forget();
        groupAreas_.reset();
        cameraMoved();
    });
    connect(&view, &ViewSession::overlayChanged, this, repaintLater);
    connect(&view, &ViewSession::themeChanged, this, repaintLater);
    connect(&view.jobs(), &JobRunner::busyChanged, this, repaintLater);
    connect(&selection, &GraphSelection::changed, this, [this] {
        menuPoint_.reset();
        update();
    });
    connect(&navigator_, &Navigator::moved, this, &Canvas::cameraMoved);
    connect(minimap_, &Minimap::pointedAt, &navigator, &Navigator::centreOn);
}

void Canvas::cameraMoved() {
    groupLabels_.clear();
    minimap_->follow();
    update();
    menuPoint_.reset();
}

void Canvas::zoomBy(double factor) {
    navigator_.zoomAt(underMouse() ? QPointF(mapFromGlobal(QCursor::pos())) : camera_.screenCentre(), factor);
}

void Canvas::toggle(GroupId group) {
    if (menuPoint_)
        navigator_.toggle(group, *menuPoint_);
    else
        view_.toggle(group);
}

void Canvas::setPlaceholder(const QString& text) {
    placeholder_ = text;
    update();
}

void Canvas::setMinimapWanted(bool wanted) {
    minimap_->setWanted(wanted);
}

void Canvas::paintEvent(QPaintEvent* event) {
    const Theme& theme = view_.theme();
    const ScenePtr& scene = view_.scene();
    QPainter painter(this);
    painter.fillRect(event->rect(), theme.canvas);
    if (!scene || scene->diagram().boxes.empty()) {
        painter.setPen(theme.mutedText);
        painter.drawText(
            rect(), Qt::AlignCenter,
            scene ? "This graph is empty."
                  : (view_.revision() ? (view_.jobs().busy() ? "Laying out…" : "") : placeholder_));
        return;
    }
    painter.setTransform(camera_.transform());
    const QRectF area = camera_.visibleArea();
    ScenePainter scenePainter(painter, *scene, theme, fonts_, camera_.zoom());
    const Overlay& overlay = view_.overlay();
    scenePainter.paint(overlay, area);
    if (hover_.part == Hit::Part::Dimension)
        underlineHoveredAxis(painter);
    else if (hover_.part != Hit::Part::Nothing && hover_.part != Hit::Part::Frame)
        scenePainter.paintMarks({&hover_.item, 1}, mixed(theme.accent, theme.canvas, 0.55), overlay, area);
    scenePainter.paintMarks(itemsToMark(*scene, selection_.selectedItems(), area), theme.accent, overlay,
                            area);
    painter.resetTransform();
    if (!groupAreas_)
        groupAreas_.emplace(*scene);
    groupLabels_ = placeGroupLabels(*scene, *groupAreas_, camera_, fonts_);
    paintGroupLabels(painter, groupLabels_, overlay, theme, fonts_);
    if (band_) {
        QColor fill = theme.accent;
        fill.setAlpha(30);
        painter.setPen(theme.accent);
        painter.setBrush(fill);
        painter.drawRect(band_->normalized());
    }
    navigator_.noteSeen();
    emit painted();
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
    navigator_.setViewport(size());
}

Hit Canvas::hitAt(const QPointF& onScreen) const {
    if (const std::optional<Hit> hit = hitOnLabels(groupLabels_, onScreen))
        return *hit;
    constexpr double reach = 4;
    const ScenePtr& scene = view_.scene();
    return scene ? scene->hitAt(camera_.toScene(onScreen), std::min(reach / camera_.zoom(), 4 * reach))
                 : Hit();
}

void Canvas::underlineHoveredAxis(QPainter& painter) const {
    const Scene& scene = *view_.scene();
    for (const ShapeLabel::Axis& axis : scene.composition().cards[hover_.index].shape.axes) {
        if (const QRectF rect = scene.axisRect(hover_.index, axis);
            Item(axis.value) == hover_.item && axis.axis == hover_.axis)
            painter.fillRect(QRectF(rect.left() + 2, rect.bottom() - 1, rect.width() - 4, 1.2),
                             view_.theme().accent);
    }
}

void Canvas::setHover(const Hit& hit) {
    if (std::exchange(hover_, hit) == hit)
        return;
    setCursor(hit.isToggle || hit.graph || hit.part == Hit::Part::Stub || hit.part == Hit::Part::Dimension
                  ? Qt::PointingHandCursor
                  : Qt::ArrowCursor);
    update();
}

void Canvas::activate(const Hit& hit, const QPointF& onScreen) {
    const Scene& scene = *view_.scene();
    const auto* node = std::get_if<NodeId>(&hit.item);
    if (const auto* group = std::get_if<GroupId>(&hit.item)) {
        navigator_.toggle(*group, onScreen);
    } else if (hit.part == Hit::Part::Stub) {
        const Geometry::Stub& stub = scene.geometry().stubs[hit.index];
        const Diagram::Link& link = scene.diagram().links[stub.link];
        view_.reveal({scene.itemOf(stub.isAtSource ? link.to : link.from)});
    } else if (node != nullptr && !scene.model().graphsBelow(*node).empty()) {
        view_.enter(hit.graph ? hit.graph : scene.model().graphsBelow(*node).front());
    }
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton || event->button() == Qt::MiddleButton)
        grip_ = event->position();
    if (event->button() == Qt::LeftButton && event->modifiers().testFlag(Qt::ShiftModifier))
        band_ = QRectF(event->position(), QSizeF(0, 0));
}

void Canvas::selectWithin(const QRectF& onScreen, bool keepsOthers) {
    const ScenePtr& scene = view_.scene();
    if (!scene)
        return;
    const QRectF area(camera_.toScene(onScreen.topLeft()), camera_.toScene(onScreen.bottomRight()));
    std::vector<Item> items;
    for (const std::uint32_t box : scene->boxesIn(area)) {
        if (scene->cardRect(box).intersects(area) && !std::holds_alternative<ValueId>(scene->itemOf(box)))
            items.push_back(scene->itemOf(box));
    }
    selection_.chooseAll(items, keepsOthers);
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (!grip_) {
        setHover(hitAt(event->position()));
        return;
    }
    const QPointF moved = event->position() - *grip_;
    isDragging_ = isDragging_ || moved.manhattanLength() >= QApplication::startDragDistance() / 2.0;
    if (!isDragging_)
        return;
    if (band_) {
        band_->setBottomRight(event->position());
        update();
        return;
    }
    grip_ = event->position();
    setCursor(Qt::ClosedHandCursor);
    navigator_.pan(moved);
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    const bool wasHeld = std::exchange(grip_, std::nullopt).has_value();
    const std::optional<QRectF> band = std::exchange(band_, std::nullopt);
    if (std::exchange(isDragging_, false)) {
        if (band)
            selectWithin(band->normalized(), event->modifiers().testFlag(Qt::ControlModifier));
        unsetCursor();
        update();
        return;
    }
    if (!wasHeld || event->button() != Qt::LeftButton)
        return;
    const Hit hit = hitAt(event->position());
    const Item item = hit.part == Hit::Part::Frame ? Item() : hit.item;
    lastClickActivated_ = hit.isToggle || hit.graph;
    if (lastClickActivated_)
        activate(hit, event->position());
    else if (event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier) && item != Item())
        selection_.toggle(item);
    else if (hit.part == Hit::Part::Dimension)
        emit dimensionClicked(std::get<ValueId>(item), hit.axis);
    else
        selection_.choose(item);
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const Hit hit = hitAt(event->position());
    if (event->button() == Qt::LeftButton && hit.part != Hit::Part::Nothing && !lastClickActivated_)
        activate(hit, event->position());
}

void Canvas::leaveEvent(QEvent* /*event*/) {
    setHover({});
}

void Canvas::wheelEvent(QWheelEvent* event) {
    const bool isTouchpad =
        event->phase() != Qt::NoScrollPhase || event->deviceType() == QInputDevice::DeviceType::TouchPad;
    const bool plainZooms = wheelZooms_ && !isTouchpad;
    const bool shift = event->modifiers().testFlag(Qt::ShiftModifier);
    if (event->angleDelta().y() != 0 &&
        (event->modifiers().testFlag(Qt::ControlModifier) || (plainZooms && !shift))) {
        constexpr double perNotch = 1.2;
        navigator_.zoomAt(event->position(), std::pow(perNotch, event->angleDelta().y() / 120.0));
        return;
    }
    const QPointF delta = event->pixelDelta().isNull() ? event->angleDelta() : event->pixelDelta();
    const bool flowsRight = view_.settings().style.flow == Flow::LeftRight;
    // A wheel scrolls along the flow, and with Shift across it, unless Shift is what made it scroll.
    const bool sideways = !isTouchpad && delta.x() == 0 && flowsRight != (shift && !plainZooms);
    navigator_.pan(sideways ? delta.transposed() : delta);
}

void Canvas::bringIntoView(const QRectF& inScene) {
    constexpr double margin = 70;
    const QRectF box = camera_.transform().mapRect(inScene).adjusted(-margin, -margin, margin, margin);
    navigator_.pan({std::max(std::min(width() - box.right(), 0.0), -box.left()),
                    std::max(std::min(height() - box.bottom(), 0.0), -box.top())});
}

void Canvas::step(EdgeStep step) {
    const ScenePtr scene = view_.scene();
    if (!scene)
        return;
    std::uint32_t box = stepper_.step(*scene, selection_.currentItem(), step);
    if (scene->boxOf(selection_.currentItem()) == noIndex) {
        const QRectF area = camera_.visibleArea();
        const std::vector<std::uint32_t> boxes = scene->boxesIn(area);
        box = boxes.empty() ? noIndex : std::ranges::min(boxes, {}, [&](std::uint32_t one) {
            return (scene->cardRect(one).center() - area.center()).manhattanLength();
        });
    }
    if (box == noIndex)
        return;
    selection_.choose(scene->itemOf(box));
    bringIntoView(scene->cardRect(box));
    setAccessibleDescription(scene->composition().cards[box].title + ", " +
                             selection_.currentIndex().data().toString());
}

void Canvas::pressArrow(const QKeyEvent& event, QPoint direction) {
    constexpr double pixels = 80;
    if (!selection_.hasSelection() || event.modifiers().testFlag(Qt::ShiftModifier)) {
        navigator_.pan(QPointF(direction) * -pixels);
        return;
    }
    if (view_.settings().style.flow == Flow::LeftRight)
        direction = direction.transposed();
    if (direction.y() != 0)
        step(direction.y() > 0 ? EdgeStep::Downstream : EdgeStep::Upstream);
    else
        step(direction.x() > 0 ? EdgeStep::NextBranch : EdgeStep::PreviousBranch);
}

void Canvas::activateSelection() {
    const ScenePtr& scene = view_.scene();
    const Item item = selection_.currentItem();
    const auto* group = std::get_if<GroupId>(&item);
    const std::uint32_t box = scene ? scene->boxOf(item) : noIndex;
    if (box != noIndex)
        activate({Hit::Part::Box, box, item}, camera_.toScreen(scene->cardRect(box).center()));
    else if (scene && group != nullptr && scene->frameOf(*group) != noIndex)
        view_.toggle(*group);
    else
        step(EdgeStep::Downstream);
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    const QPointF page = view_.settings().style.flow == Flow::TopDown ? QPointF(0, height() * 0.85)
                                                                      : QPointF(width() * 0.85, 0);
    switch (event->key()) {
    case Qt::Key_Left: pressArrow(*event, {-1, 0}); break;
    case Qt::Key_Right: pressArrow(*event, {1, 0}); break;
    case Qt::Key_Up: pressArrow(*event, {0, -1}); break;
    case Qt::Key_Down: pressArrow(*event, {0, 1}); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: activateSelection(); break;
    case Qt::Key_PageUp: navigator_.pan(page); break;
    case Qt::Key_PageDown: navigator_.pan(-page); break;
    case Qt::Key_Home: navigator_.goHome(); break;
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoomBy(zoomStep); break;
    case Qt::Key_Minus: zoomBy(1 / zoomStep); break;
    case Qt::Key_Escape:
        selection_.clear();
        emit escaped();
        break;
    default: QWidget::keyPressEvent(event);
    }
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    const bool byKey = event->reason() == QContextMenuEvent::Keyboard;
    const Item item = byKey ? selection_.currentItem() : hitAt(event->pos()).item;
    selection_.pointAt(item);
    menuPoint_ = event->pos();
    emit menuRequested(item != Item(), event->globalPos());
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const Hit hit = hitAt(help->pos());
        QToolTip::showText(help->globalPos(),
                           hit.part == Hit::Part::Nothing ? QString() : toolTipOf(*view_.scene(), hit), this);
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture)
            navigator_.zoomAt(gesture->position(), 1 + gesture->value());
        return true;
    }
    if (event->type() == QEvent::Gesture) {
        if (const auto* pinch =
                qobject_cast<QPinchGesture*>(static_cast<QGestureEvent*>(event)->gesture(Qt::PinchGesture)))
            navigator_.zoomAt(mapFromGlobal(pinch->centerPoint()), pinch->scaleFactor());
        return true;
    }
    return QWidget::event(event);
}

} // namespace opscope
