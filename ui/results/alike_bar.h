#pragma once

#include "ui/results/result_pages.h"

namespace opscope {

/// "11 alike", "1 with a Cast": a switch for each structure among the matches or paths, which lists it alone.
class AlikeBar : public QWidget {
    Q_OBJECT

public:
    AlikeBar(MatchSession& match, ResultPages& pages);

private:
    void refill();
    QWidget* makeSwitch(const AlikeGroups& groups, std::size_t group);
    QWidget* makeMenuOfRest(const AlikeGroups& groups, std::size_t first);
    void toggle(std::size_t group);

    MatchSession& match_;
    ResultPages& pages_;
};

} // namespace opscope
