#pragma once

#include "ui/document/camera.h"
#include "ui/document/view_session.h"
#include "ui/render/overlay.h"
#include "ui/render/typography.h"

#include <QFrame>

namespace opscope {

/// A small scene, fitted to the widget. The wheel zooms it, a drag moves it, and a double click fits it
/// again.
class PictureView : public QFrame {
    Q_OBJECT

public:
    explicit PictureView(const ViewSession& view);

    const ScenePtr& scene() const { return scene_; }
    void setPicture(ScenePtr scene, Overlay overlay);
    /// In place of a picture.
    void setMessage(const QString& message);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void fit();

    const ViewSession& view_;
    ScenePtr scene_;
    Overlay overlay_;
    QString message_;
    Camera camera_;
    Typography fonts_;
    QPointF grip_;
};

} // namespace opscope
