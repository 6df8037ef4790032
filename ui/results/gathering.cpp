#include "ui/results/gathering.h"

#include "ui/document/head_start.h"

namespace opscope {
namespace {

Result<Gathered> gatherAnswer(const Answer& answer, const PathIndex* index, const Control& control) {
    Result<ListedPaths> listed = index != nullptr ? listPaths(*index, control) : ListedPaths();
    if (!listed)
        return errorOf(listed);
    return (index != nullptr ? gatherPaths(answer.model(), *listed, control) : gatherMatches(answer, control))
        .map([&](AlikeGroups groups) { return Gathered{std::move(*listed), std::move(groups)}; });
}

} // namespace

Gathering::Gathering(Document& document) : match_(document.match) {
    document.activities.watch(jobs_, "Comparing the matches", [this] {
        finish(std::make_shared<const Gathered>(Gathered{.listed = {.areAll = false}}));
    });
    connect(&match_, &MatchSession::answerChanged, this, [this] {
        gathered_.reset();
        jobs_.cancel();
    });
    connect(&match_, &MatchSession::detailsChanged, this, &Gathering::start);
}

void Gathering::start() {
    const std::shared_ptr<const Answer>& answer = match_.answer();
    if (gathered_ || jobs_.busy() || !answer || (answer->walk() != nullptr && !match_.pathIndex()))
        return;
    jobs_.start([this, answer, index = match_.pathIndex()](const Job& job) {
        if (!giveHighlightsAHeadStart(job.control))
            return;
        if (Result<Gathered> found = gatherAnswer(*answer, index.get(), job.control))
            job.post(
                [this, gathered = std::make_shared<const Gathered>(std::move(*found))] { finish(gathered); });
    });
}

void Gathering::finish(std::shared_ptr<const Gathered> gathered) {
    gathered_ = std::move(gathered);
    emit finished();
}

} // namespace opscope
