#include "ui/transform/picture_view.h"

#include "ui/render/scene_painter.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace opscope {

PictureView::PictureView(const ViewSession& view) : view_(view) {
    setProperty("look", "picture");
    setMinimumSize(220, 200);
    connect(&view, &ViewSession::themeChanged, this, [this] { update(); });
}

void PictureView::setPicture(ScenePtr scene, Overlay overlay) {
    scene_ = std::move(scene);
    overlay_ = std::move(overlay);
    message_.clear();
    fit();
}

void PictureView::setMessage(const QString& message) {
    scene_.reset();
    message_ = message;
    update();
}

void PictureView::fit() {
    camera_.setViewport(size());
    if (scene_) {
        camera_.setBounds(scene_->bounds());
        camera_.pin(scene_->bounds().center(), camera_.screenCentre(),
                    std::min(1.0, camera_.zoomToFit(scene_->bounds())));
    }
    update();
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setClipRect(contentsRect());
    if (!scene_) {
        painter.setPen(view_.theme().mutedText);
        painter.drawText(rect().adjusted(24, 24, -24, -24), Qt::AlignCenter | Qt::TextWordWrap, message_);
        return;
    }
    painter.setTransform(camera_.transform());
    ScenePainter(painter, *scene_, view_.theme(), fonts_, camera_.zoom())
        .paint(overlay_, camera_.visibleArea());
}

void PictureView::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

void PictureView::wheelEvent(QWheelEvent* event) {
    camera_.zoomAt(event->position(), camera_.zoom() * std::pow(1.2, event->angleDelta().y() / 120.0));
    update();
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    grip_ = event->position();
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    camera_.pan(event->position() - std::exchange(grip_, event->position()));
    update();
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    fit();
}

} // namespace opscope
