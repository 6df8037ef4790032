#pragma once

#include "ui/document/graph_selection.h"
#include "ui/document/navigator.h"

#include <deque>

namespace opscope {

/// Back and Forward, as in a browser. It notes the place that each jump leaves, and forgets all places when
/// the revision is replaced.
class History : public QObject {
    Q_OBJECT

public:
    History(ViewSession& view, Navigator& navigator, GraphSelection& selection);

    bool canGoBack() const { return !behind_.empty(); }
    bool canGoForward() const { return !ahead_.empty(); }
    void goBack() { travel(behind_, ahead_); }
    void goForward() { travel(ahead_, behind_); }
    /// The selection is part of the present place, even if the next jump leads to it.
    void keepSelection() { selectedBefore_.reset(); }

signals:
    void changed();

private:
    struct Place {
        ViewSettings settings;
        /// The current item comes last.
        std::vector<Item> selected;
        Navigator::Viewpoint viewpoint;
    };

    void followSettings();
    void followScene();
    void followSelection();
    void followJump(const Navigator::Viewpoint& from, const std::vector<Item>& goal);
    void leave(Place place);
    void travel(std::deque<Place>& from, std::deque<Place>& to);

    ViewSession& view_;
    Navigator& navigator_;
    GraphSelection& selection_;
    /// The nearest place is the last of each.
    std::deque<Place> behind_;
    std::deque<Place> ahead_;
    /// As last heard of, since a signal comes after the change.
    ViewSettings settings_;
    std::vector<Item> selected_;
    /// Until the camera moves. A link selects its goal before it jumps there, and that is part of the jump.
    std::optional<std::vector<Item>> selectedBefore_;
    /// The picture of the last jump has not come yet, so there is no place to leave.
    bool isUnderWay_ = false;
    bool isTravelling_ = false;
};

} // namespace opscope
