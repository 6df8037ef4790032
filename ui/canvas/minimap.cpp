#include "ui/canvas/minimap.h"

#include <QMouseEvent>
#include <QPainter>

namespace opscope {
namespace {

constexpr int shortSide = 92;
constexpr int longestSide = 260;
constexpr int margin = 12;
constexpr double padding = 7;
/// A single column of boxes must not swell into bars.
constexpr double largestScale = 0.11;

} // namespace

Minimap::Minimap(const ViewSession& view, const Camera& camera, QWidget* parent)
    : QWidget(parent), view_(view), camera_(camera) {
    setObjectName("minimap");
    setAccessibleName("Minimap");
    setCursor(Qt::PointingHandCursor);
    const auto outdate = [this] {
        picture_ = {};
        follow();
    };
    connect(&view, &ViewSession::overlayChanged, this, outdate);
    connect(&view, &ViewSession::themeChanged, this, outdate);
    hide();
}

void Minimap::setWanted(bool wanted) {
    isWanted_ = wanted;
    follow();
}

void Minimap::follow() {
    const ScenePtr& scene = view_.scene();
    setVisible(isWanted_ && scene && !scene->bounds().isEmpty() &&
               !camera_.visibleArea().contains(scene->bounds()));
    if (isHidden())
        return;
    const QSize room = parentWidget()->size();
    const QSize fitted = scene->bounds()
                             .size()
                             .scaled(std::min(longestSide, room.width() / 3),
                                     std::min(longestSide, room.height() / 2), Qt::KeepAspectRatio)
                             .toSize();
    resize(fitted.boundedTo((scene->bounds().size() * largestScale).toSize() + QSize(2 * margin, 2 * margin))
               .expandedTo({shortSide, shortSide}));
    chooseCorner();
    update();
}

bool Minimap::hasMatchOrNoteAt(const QRect& onCanvas) const {
    const Scene& scene = *view_.scene();
    const QRectF area = camera_.transform().inverted().mapRect(QRectF(onCanvas));
    if (std::ranges::any_of(scene.notes(), [&](const Note& note) { return note.rect.intersects(area); }))
        return true;
    return !view_.highlight()->isEmpty() && std::ranges::any_of(scene.boxesIn(area), [&](std::uint32_t box) {
        return view_.overlay().box(box).isMatched() && scene.cardRect(box).intersects(area);
    });
}

// It moves only when it has to, so that it does not hop about while the picture scrolls, and never from under
// the pointer.
void Minimap::chooseCorner() {
    const QSize room = parentWidget()->size();
    const auto corner = [&](bool isOnTop) {
        return QRect({room.width() - width() - margin, isOnTop ? margin : room.height() - height() - margin},
                     size());
    };
    if (!underMouse()) {
        const bool isCovering = hasMatchOrNoteAt(corner(isOnTop_));
        isSeeThrough_ = isCovering && hasMatchOrNoteAt(corner(!isOnTop_));
        const bool hasMarks = !view_.highlight()->isEmpty() || !view_.scene()->notes().empty();
        isOnTop_ = isOnTop_ != isCovering && !isSeeThrough_ && hasMarks;
    }
    move(corner(isOnTop_).topLeft());
}

void Minimap::enterEvent(QEnterEvent* /*event*/) {
    update();
}

void Minimap::leaveEvent(QEvent* /*event*/) {
    follow();
}

QTransform Minimap::fromScene() const {
    const QRectF bounds = view_.scene()->bounds();
    const QRectF room = QRectF(rect()).adjusted(padding, padding, -padding, -padding);
    return QTransform::fromTranslate(room.center().x(), room.center().y())
        .scale(std::min(room.width() / bounds.width(), largestScale),
               std::min(room.height() / bounds.height(), largestScale))
        .translate(-bounds.center().x(), -bounds.center().y());
}

void Minimap::redraw() {
    const Scene& scene = *view_.scene();
    const Theme& theme = view_.theme();
    const double ratio = devicePixelRatioF();
    picture_ = QImage(size() * ratio, QImage::Format_ARGB32_Premultiplied);
    picture_.fill(Qt::transparent);
    QPainter painter(&picture_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.border);
    painter.setBrush(theme.chrome);
    painter.drawRoundedRect(QRectF(picture_.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6 * ratio, 6 * ratio);
    painter.setRenderHint(QPainter::Antialiasing, false);

    const QTransform toPicture = fromScene() * QTransform::fromScale(ratio, ratio);
    const QColor plain = mixed(theme.wire, theme.chrome, 0.45);
    const auto block = [&](std::uint32_t box, double smallest) {
        const QRectF exact = toPicture.mapRect(scene.cardRect(box));
        return QRect(exact.topLeft().toPoint(),
                     exact.size().expandedTo(QSizeF(smallest, 1) * ratio).toSize());
    };
    std::vector<std::uint32_t> matched;
    for (std::uint32_t box = 0; box < scene.diagram().boxes.size(); ++box) {
        const Overlay::BoxMark mark = view_.overlay().box(box);
        if (scene.cardRect(box).isNull())
            continue;
        if (const QColor shade = view_.overlay().shade(box, theme); shade.isValid())
            painter.fillRect(block(box, view_.overlay().shading().boxes[box].level < 0 ? 1 : 4), shade);
        else if (mark.isMatched())
            matched.push_back(box);
        else
            painter.fillRect(block(box, 1), plain);
    }
    std::ranges::stable_partition(
        matched, [&](std::uint32_t box) { return view_.overlay().box(box).emphasis != Emphasis::Lit; });
    for (const std::uint32_t box : matched) {
        const Overlay::BoxMark mark = view_.overlay().box(box);
        const QColor color = theme.colorOf(mark.shownInk());
        const bool isLit = mark.emphasis == Emphasis::Lit;
        painter.fillRect(block(box, 4).adjusted(0, 0, 0, isLit ? 1 : 0),
                         isLit ? color : mixed(color, theme.chrome, 0.4));
    }
    painter.end();
    picture_.setDevicePixelRatio(ratio);
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
    if (!view_.scene())
        return;
    if (picture_.size() != size() * devicePixelRatioF())
        redraw();
    QPainter painter(this);
    constexpr double faint = 0.25;
    painter.setOpacity(isSeeThrough_ && !underMouse() ? faint : 1);
    painter.drawImage(0, 0, picture_);

    constexpr double smallest = 6;
    const QRectF exact = fromScene().mapRect(camera_.visibleArea());
    QRectF window({}, exact.size().expandedTo({smallest, smallest}));
    window.moveCenter(exact.center());
    QColor tint = view_.theme().accent;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(tint, 1.2));
    tint.setAlpha(28);
    painter.setBrush(tint);
    painter.drawRoundedRect(window & QRectF(rect()).adjusted(2, 2, -2, -2), 2, 2);
}

void Minimap::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    if (view_.scene() && event->buttons().testFlag(Qt::LeftButton))
        emit pointedAt(fromScene().inverted().map(event->position()));
}

// The canvas beneath would take a release for the end of a click.
void Minimap::mouseReleaseEvent(QMouseEvent* /*event*/) {}

} // namespace opscope
