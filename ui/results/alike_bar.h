#pragma once

#include "ui/results/result_pages.h"

class QToolButton;

namespace opscope {

/// "11 alike", "1 with a Cast": a switch for each structure among the matches or paths, which lists it alone.
/// Those that do not fit on one line are in a menu.
class AlikeBar : public QWidget {
    Q_OBJECT

public:
    AlikeBar(MatchSession& match, ResultPages& pages);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refill();
    int widthOfSwitch(const QString& text) const;
    std::size_t countThatFits(const AlikeGroups& groups) const;
    QToolButton* makeSwitch(const AlikeGroups& groups, std::size_t group, int room);
    QToolButton* makeMenuOf(const AlikeGroups& groups, std::span<const std::size_t> rest);
    void toggle(std::size_t group);

    MatchSession& match_;
    ResultPages& pages_;
    QWidget* switches_ = nullptr;
};

} // namespace opscope
