#pragma once

#include "ui/document/camera.h"
#include "ui/document/view_session.h"

#include <map>

namespace opscope {

/// A document's camera. It moves when the scene changes, so that the user keeps their place or gets where
/// they asked to go.
class Navigator : public QObject {
    Q_OBJECT

public:
    /// A point of an item, relative to the middle of its leading edge, and where on the screen it is to be.
    struct Anchor {
        Item item;
        QPointF offset;
        QPointF onScreen;
        bool isOnTitle = false;
        /// The item, or one in it.
        NodeId node;
        /// Without one, the zoom stays.
        std::optional<double> zoom;

        bool operator==(const Anchor&) const = default;
    };
    /// What is in view, the nearest to the middle first. Unlike the camera's numbers it holds in any layout.
    /// Across the screen it counts from the middle.
    using Viewpoint = std::vector<Anchor>;

    explicit Navigator(ViewSession& view);

    const Camera& camera() const { return camera_; }
    void setViewport(const QSizeF& size);
    void setFooter(double height);
    /// Until a picture has been seen, it is placed anew for each size of the viewport.
    void noteSeen() { isSeen_ = true; }

    void pan(const QPointF& byPixels);
    void zoomAt(const QPointF& onScreen, double factor);
    void centreOn(const QPointF& inScene) { pan(camera_.screenCentre() - camera_.toScreen(inScene)); }
    /// As centreOn(), but as a jump that Back undoes.
    void jumpTo(const QPointF& inScene);
    /// Zooms around the middle, which stays the middle while the viewport is resized. The inverse factor
    /// undoes it exactly.
    void magnify(double factor);

    /// Opens or closes a group, which stays under the point of the screen where it was clicked.
    void toggle(GroupId group, const QPointF& onScreen);
    void fit();
    /// Shows all of a part of the scene.
    void frame(const QRectF& area, double mostZoom = 1);
    /// Shows the inputs at a readable size, or all of a small graph.
    void goHome();
    /// The same, but not as a jump that Back undoes.
    void placeAtHome();
    bool isAtHome() const { return isAtHome_; }
    /// Notes what is in view, in order to show it at the same place in the next revision.
    void leave(const Counterparts* counterparts);

    Viewpoint viewpoint() const;
    /// What a canvas of that size shows from there. Null if the scene has none of its items.
    static QRectF areaSeenFrom(const Scene& scene, const Viewpoint& viewpoint, QSizeF canvas);
    /// Changes the view, and goes to the viewpoint once the picture is there.
    void returnTo(const ViewSettings& settings, const Viewpoint& viewpoint);
    /// It has been asked to show something that is not placed yet.
    bool isAboutToReveal() const { return !wanted_.empty(); }

signals:
    void moved();
    /// It is about to move because it was asked to, and not in order to keep a place.
    void steered();
    /// The user has moved it a little, by panning or zooming.
    void panned();
    /// It has been sent somewhere in one go, which may be where it was. `goal` is what was to be revealed.
    void jumped(const opscope::Navigator::Viewpoint& from, const std::vector<opscope::Item>& goal);

private:
    /// What magnify() holds on to.
    struct Middle {
        QPointF inScene;
        double zoom = 1;
    };

    /// The user has moved the camera, so nothing that was pending may move it.
    void forgetPlans();
    /// The nearest to the middle first.
    std::vector<Anchor> anchorsInView(const Scene& scene, std::size_t most) const;
    std::optional<Anchor> anchorInView(const Scene& scene) const;
    void returnToLandmark();
    /// Unless that would make the picture too small to read.
    void bringAllIntoView();
    void followScene();
    void showNewNote(const Scene& before);
    bool applyAnchor(const Scene& scene, const Anchor& anchor);
    QRectF withCompanions(QRectF area) const;
    void revealWhenPlaced();

    ViewSession& view_;
    Camera camera_;
    /// The scene that the camera's numbers are about.
    ScenePtr shown_;
    std::optional<Anchor> clicked_;
    std::vector<Item> wanted_;
    /// Framed with `wanted_` if there is room.
    std::vector<ValueId> companions_;
    bool wantsHome_ = true;
    bool isAtHome_ = false;
    bool isSeen_ = false;
    std::optional<Middle> middle_;
    /// What was in view in the last revision, as items of this one, or at the place that is returned to. They
    /// serve until the user moves on, so that an undo comes back to the very same place.
    std::vector<Anchor> landmarks_;
    bool isReturning_ = false;
    /// The whole picture of the last revision was in view.
    bool sawAll_ = false;
    /// Where the user was in each graph that they have left, whole, for a part or another graph.
    std::map<GraphId, Anchor> places_;
};

} // namespace opscope
