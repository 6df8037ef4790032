#pragma once

#include "ui/canvas/edge_arrow.h"
#include "ui/document/document.h"

#include <QTimer>

namespace opscope {

/// Leads to the matches that are off screen. It counts them on arrows at the canvas's edges, and goes to the
/// first when a query has been changed and shows none.
class MatchCompass : public QObject {
    Q_OBJECT

public:
    /// `covers` are the canvas's children that hide a part of it.
    MatchCompass(Document& document, QWidget* canvas, std::vector<QWidget*> covers);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void followQuery();
    void findSpots();
    bool showsAnswer() const;
    std::vector<QRect> coveredRects() const;
    MatchSpots::Sight sight() const;
    void recount();
    /// Whether the first match is to be gone to, as things stand.
    bool shouldLead();
    void stopLeading();
    void goToFirst();
    void goTo(std::size_t spot);

    Document& document_;
    QWidget* canvas_;
    std::vector<QWidget*> covers_;
    std::vector<EdgeArrow*> arrows_;
    /// Those of the last answer stay until the next are found, so that the arrows do not blink.
    std::shared_ptr<const MatchSpots> spots_;
    MatchSpots::Count count_;
    /// The query has changed, and nothing has moved the view or replaced the model since.
    bool mayLead_ = false;
    bool hasHadModel_ = false;
    QTimer rest_{this};
    JobRunner jobs_{this};
};

} // namespace opscope
