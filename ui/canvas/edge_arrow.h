#pragma once

#include "ui/canvas/match_spots.h"
#include "ui/document/view_session.h"

#include <QAbstractButton>

namespace opscope {

/// A marker at an edge of the canvas, with the number of matches that lie beyond it.
class EdgeArrow : public QAbstractButton {
    Q_OBJECT

public:
    EdgeArrow(MatchSpots::Way way, const ViewSession& view, QWidget* canvas);

    /// Takes its place, clear of `covers`. It hides if there are none to count.
    void showCount(std::size_t count, bool areMatches, std::span<const QRect> covers);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    MatchSpots::Way way_;
    const ViewSession& view_;
};

} // namespace opscope
