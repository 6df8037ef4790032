#pragma once

#include "ui/canvas/edge_stepper.h"
#include "ui/canvas/navigator.h"
#include "ui/models/graph_selection.h"
#include "ui/render/typography.h"
#include "ui/session/session.h"

#include <QWidget>

namespace opscope {

class Minimap;

/// The graph view. It paints from the scene's flat arrays, and selects through the shared selection model.
class Canvas : public QWidget {
    Q_OBJECT

public:
    Canvas(Session& session, GraphSelection& selection, QWidget* parent = nullptr);

    const Camera& camera() const { return camera_; }
    /// Around the cursor if it is over the canvas, else around the middle.
    void zoomBy(double factor);
    void fit() { navigator_.fit(); }
    void goHome() { navigator_.goHome(); }
    /// Moves the selection along an edge. Without one, it selects the box nearest the middle.
    void step(EdgeStep step);
    void centreOn(const QPointF& inScene);
    void setWheelZooms(bool zooms) { wheelZooms_ = zooms; }
    void setMinimapWanted(bool wanted);

signals:
    void zoomChanged(double zoom);
    /// A frame with a scene in it has been painted.
    void painted();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    Hit hitAt(const QPointF& onScreen) const;
    void setHover(const Hit& hit);
    void activate(const Hit& hit, const QPointF& onScreen);
    void pressArrow(const QKeyEvent& event, QPoint direction);
    void activateSelection();
    void bringIntoView(const QRectF& inScene);
    void selectWithin(const QRectF& onScreen, bool keepsOthers);
    void pan(const QPointF& byPixels);
    void zoomAt(const QPointF& onScreen, double factor);
    void cameraMoved();

    Session& session_;
    GraphSelection& selection_;
    Camera camera_;
    Navigator navigator_{session_.view, camera_};
    Minimap* minimap_;
    EdgeStepper stepper_;
    Typography fonts_;
    Hit hover_;
    /// Where the held button was last seen, and whether it has moved enough to be a drag.
    std::optional<QPointF> grip_;
    bool isDragging_ = false;
    /// On the screen, from where the drag began.
    std::optional<QRectF> band_;
    /// The last click opened or closed something, so a second one on its heels means nothing more.
    bool lastClickActivated_ = false;
    bool wheelZooms_ = true;
};

} // namespace opscope
