#pragma once

#include "ui/document/match_session.h"

namespace opscope {

/// One page of a walk's paths. Qt counts rows in an int, and a walk may have 10^300 paths.
class PathPager : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t pageSize = 100;

    struct Sheet {
        /// Numbers count from 0 here, and from 1 on screen.
        BigCount first;
        std::vector<Path> paths;
    };

    explicit PathPager(MatchSession& match);

    /// Null until the paths of the current answer are counted.
    const std::shared_ptr<const Sheet>& sheet() const { return sheet_; }
    /// Makes a path the current one, turning to its page. A number past the last is taken for the last.
    void goTo(const BigCount& number);
    /// To the next or previous path, around the ends.
    void step(bool forward);
    void turnPage(bool forward);

    JobRunner& jobs() { return jobs_; }

signals:
    void turned();

private:
    void loadPage(const BigCount& first, const std::optional<BigCount>& thenGoTo);

    MatchSession& match_;
    std::shared_ptr<const PathIndex> index_;
    std::shared_ptr<const Sheet> sheet_;
    JobRunner jobs_;
};

} // namespace opscope
