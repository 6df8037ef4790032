#pragma once

#include "ui/jobs/layout_engine.h"
#include "ui/render/overlay.h"
#include "ui/render/theme.h"
#include "ui/session/pin_session.h"

namespace opscope {

/// What the user has chosen to see. Any change to it means a new layout.
struct ViewSettings {
    /// From the main graph down to the body or function that is shown.
    std::vector<GraphId> trail{mainGraphId};
    Folding folding;
    Style style;
    bool hidesShapeArithmetic = false;
    bool onlyMatches = false;
    std::uint32_t matchContext = 0;
    /// Shows just this node's neighbourhood. It goes before onlyMatches.
    NodeId focus;
    std::uint32_t focusDistance = 2;

    bool operator==(const ViewSettings&) const = default;
};

/// The picture of the open model: its settings, the scene that they give, and the match laid over it.
class ViewSession : public QObject {
    Q_OBJECT

public:
    ViewSession(const ModelSession& model, const MatchSession& match, const PinSession& pins,
                const LayoutEngine::Settings& layout);

    const ViewSettings& settings() const { return settings_; }
    void change(const std::function<void(ViewSettings&)>& edit);
    void toggle(GroupId group);
    /// Goes into a body or function, from the graph that is shown if that leads there.
    void enter(GraphId graph);
    /// Changes the settings as little as it takes to show the items, then asks the canvas to go to them.
    void reveal(const std::vector<Item>& items);

    /// Null until the open model has a layout. While a new one is made, the old one stays.
    const ScenePtr& scene() const { return scene_; }
    /// Whether the scene is the one that the settings ask for. It may still be a preview.
    bool sceneIsCurrent() const { return sceneIsCurrent_; }
    const Overlay& overlay() const { return overlay_; }
    /// What the overlay shows; null without a model.
    const std::shared_ptr<const Highlight>& highlight() const { return instead_ ? instead_ : highlight_; }
    /// Lights something else than the answer, until it is called with null or another model opens.
    void showInstead(std::shared_ptr<const Highlight> highlight);
    /// Colours the boxes by a quantity, until it is called with none or another model opens.
    void setShader(Shader shader);
    View view() const;

    const Theme& theme() const { return *theme_; }
    void setTheme(const Theme& theme);

    /// The node whose surroundings the next layout does first. Set it on aboutToLayOut().
    void setUrgentNode(NodeId node) { urgent_ = node; }
    void layOutAgain();
    JobRunner& jobs() { return jobs_; }
    const std::shared_ptr<LayoutEngine>& engine() const { return engine_; }

signals:
    void settingsChanged();
    void aboutToLayOut();
    void sceneChanged();
    void overlayChanged();
    void themeChanged();
    void revealRequested(const std::vector<opscope::Item>& items);
    void layoutFailed(const QString& message);
    void layoutHurried(const QString& message);

private:
    void resetForRevision();
    void layOutIfNeeded();
    void setScene(ScenePtr scene);
    void updateHighlight();
    void updateOverlay();

    const ModelSession& model_;
    const MatchSession& match_;
    const PinSession& pins_;
    /// The one that the settings are about.
    RevisionPtr revision_;
    ViewSettings settings_;
    std::optional<std::pair<View, Style>> requested_;
    NodeId urgent_;
    ScenePtr scene_;
    bool sceneIsCurrent_ = false;
    std::shared_ptr<const Highlight> highlight_;
    std::shared_ptr<const Highlight> instead_;
    Shader shader_;
    Overlay overlay_;
    const Theme* theme_ = &Theme::light();
    std::shared_ptr<LayoutEngine> engine_;
    JobRunner jobs_;
};

} // namespace opscope
