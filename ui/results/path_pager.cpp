#include "ui/results/path_pager.h"

namespace opscope {

PathPager::PathPager(MatchSession& match) : match_(match) {
    const auto follow = [this] {
        if (index_ == match_.pathIndex())
            return;
        jobs_.cancel();
        sheet_.reset();
        index_ = match_.pathIndex();
        if (index_)
            loadPage(0, std::nullopt);
    };
    connect(&match, &MatchSession::answerChanged, this, follow);
    connect(&match, &MatchSession::detailsChanged, this, follow);
}

void PathPager::loadPage(const BigCount& first, const std::optional<BigCount>& thenGoTo) {
    jobs_.start([this, index = index_, first, thenGoTo](const Job& job) {
        const auto sheet = std::make_shared<const Sheet>(
            Sheet{first, index->paths(first, pageSize, job.control).value_or(std::vector<Path>())});
        job.post([this, sheet, thenGoTo] {
            sheet_ = sheet;
            emit turned();
            if (thenGoTo)
                goTo(*thenGoTo);
        });
    });
}

void PathPager::goTo(const BigCount& number) {
    if (!index_ || index_->count() == 0)
        return;
    const BigCount wanted = std::min(number, index_->count() - 1);
    const std::uint64_t row = wanted % pageSize;
    if (!sheet_ || wanted - row != sheet_->first || sheet_->paths.empty()) {
        loadPage(wanted - row, wanted);
        return;
    }
    jobs_.cancel();
    match_.setPick(Pick{wanted, sheet_->paths[row]});
}

void PathPager::step(bool forward) {
    if (!index_)
        return;
    const std::optional<Pick>& path = match_.pick();
    if (forward)
        goTo(path && path->number + 1 < index_->count() ? path->number + 1 : 0);
    else
        goTo((path && path->number > 0 ? path->number : index_->count()) - 1);
}

void PathPager::turnPage(bool forward) {
    if (sheet_ && (forward ? sheet_->first + pageSize < index_->count() : sheet_->first > 0))
        loadPage(forward ? sheet_->first + pageSize : sheet_->first - pageSize, std::nullopt);
}

} // namespace opscope
