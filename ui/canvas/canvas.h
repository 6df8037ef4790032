#pragma once

#include "ui/canvas/edge_stepper.h"
#include "ui/canvas/group_labels.h"
#include "ui/document/graph_selection.h"
#include "ui/document/navigator.h"
#include "ui/render/typography.h"

#include <QWidget>

namespace opscope {

class Minimap;

/// The graph view. It paints from the scene's flat arrays, and selects through the shared selection model.
class Canvas : public QWidget {
    Q_OBJECT

public:
    static constexpr double zoomStep = 1.25;

    Canvas(ViewSession& view, Navigator& navigator, GraphSelection& selection);

    /// Around the cursor if it is over the canvas, else around the middle.
    void zoomBy(double factor);
    /// Moves the selection along an edge. Without one, it selects the box nearest the middle.
    void step(EdgeStep step);
    /// Opens or closes a group. If the context menu was opened in it, it stays under that point.
    void toggle(GroupId group);

    /// What it says while there is no model.
    void setPlaceholder(const QString& text);
    void setWheelZooms(bool zooms) { wheelZooms_ = zooms; }
    void setMinimapWanted(bool wanted);
    /// Those of the last frame.
    const std::vector<GroupLabel>& groupLabels() const { return groupLabels_; }

signals:
    void escaped();
    void dimensionClicked(opscope::ValueId value, std::size_t axis);
    void menuRequested(bool isAboutSelection, const QPoint& onScreen);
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
    void underlineHoveredAxis(QPainter& painter) const;
    void activate(const Hit& hit, const QPointF& onScreen);
    void pressArrow(const QKeyEvent& event, QPoint direction);
    void activateSelection();
    void bringIntoView(const QRectF& inScene);
    void selectWithin(const QRectF& onScreen, bool keepsOthers);
    void cameraMoved();

    ViewSession& view_;
    Navigator& navigator_;
    const Camera& camera_;
    GraphSelection& selection_;
    Minimap* minimap_;
    QString placeholder_;
    /// Where the context menu was last opened, until the camera or the selection moves.
    std::optional<QPointF> menuPoint_;
    EdgeStepper stepper_;
    Typography fonts_;
    /// Of the scene, from its first frame on.
    std::optional<GroupAreas> groupAreas_;
    std::vector<GroupLabel> groupLabels_;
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
