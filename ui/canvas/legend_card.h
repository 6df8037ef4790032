#pragma once

#include "ui/document/view_session.h"

#include <QFrame>

namespace opscope {

class ShadeRamp;

/// In the canvas's corner: what each layer's colours mean. Pinned queries can be edited and removed from it.
class LegendCard : public QFrame {
    Q_OBJECT

public:
    LegendCard(const ViewSession& view, const PinAnswers& pins, QuerySession& query, QWidget* canvas);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    using Paragraphs = std::vector<std::pair<QString, std::vector<LegendKey>>>;

    void follow();
    void refill();
    void moveIntoCorner();
    QWidget* makeSwatch(Ink ink) const;
    QWidget* makeKeys(const std::vector<LegendKey>& keys) const;
    QWidget* makePin(const PinAnswers::Entry& entry);

    const ViewSession& view_;
    const PinAnswers& pins_;
    QuerySession& query_;
    /// Of the layers with keys, but for the pins; the highest first.
    Paragraphs paragraphs_;
    QWidget* entries_ = nullptr;
    ShadeRamp* ramp_;
};

} // namespace opscope
