#pragma once

#include "ui/canvas/camera.h"
#include "ui/session/view_session.h"

#include <map>

namespace opscope {

/// Moves the camera when the scene changes, so that the user keeps their place or gets where they asked to
/// go.
class Navigator : public QObject {
    Q_OBJECT

public:
    Navigator(ViewSession& view, Camera& camera);

    /// Opens or closes a group, which stays under the point of the screen where it was clicked.
    void toggle(GroupId group, const QPointF& onScreen);
    void fit();
    /// Shows the inputs at a readable size, or all of a small graph.
    void goHome();
    /// The user has moved the camera, so nothing that was pending may move it.
    void forgetPlans();

signals:
    void moved();

private:
    /// A point of an item, relative to the middle of its leading edge, and where on the screen it is to be.
    struct Anchor {
        Item item;
        QPointF offset;
        QPointF onScreen;
        bool isOnTitle = false;
    };

    std::optional<Anchor> anchorInView(const Scene& scene) const;
    void followScene();
    bool applyAnchor(const Scene& scene, const Anchor& anchor);
    void revealWhenPlaced();

    ViewSession& view_;
    Camera& camera_;
    /// The scene that the camera's numbers are about.
    ScenePtr shown_;
    std::optional<Anchor> clicked_;
    std::vector<Item> wanted_;
    bool wantsHome_ = true;
    /// Where the user was in each graph that they have left, whole, for a part or another graph.
    std::map<GraphId, std::pair<Anchor, double>> places_;
};

} // namespace opscope
