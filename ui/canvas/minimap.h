#pragma once

#include "ui/document/camera.h"
#include "ui/document/view_session.h"

#include <QWidget>

namespace opscope {

/// The whole scene in a corner, with its matches and the part in view. Each axis has a scale of its own,
/// since a model is often a hundred times longer than wide.
class Minimap : public QWidget {
    Q_OBJECT

public:
    Minimap(const ViewSession& view, const Camera& camera, QWidget* parent);

    /// Takes its place in a corner of the parent that has no match in it, or hides while all of the scene is
    /// in view.
    void follow();
    void setWanted(bool wanted);

signals:
    void pointedAt(const QPointF& inScene);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void enterEvent(QEnterEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    bool hasMatchOrNoteAt(const QRect& onCanvas) const;
    void chooseCorner();
    QTransform fromScene() const;
    void redraw();

    const ViewSession& view_;
    const Camera& camera_;
    bool isWanted_ = true;
    /// Both corners have a match, so it lets the one beneath it show through.
    bool isSeeThrough_ = false;
    bool isOnTop_ = false;
    /// Null when out of date.
    QImage picture_;
};

} // namespace opscope
