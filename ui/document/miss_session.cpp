#include "ui/document/miss_session.h"

#include "core/operations/explain_answer.h"

namespace opscope {

MissSession::MissSession(const Revisions& revisions, const QuerySession& query, MatchSession& match,
                         ViewSession& view)
    : revisions_(revisions), query_(query), match_(match), view_(view) {
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(200));
    connect(&pause_, &QTimer::timeout, this, [this] { run(false); });
    // The ranges of a near miss point into the text, so even a new space outdates it.
    connect(&query, &QuerySession::textChanged, this, &MissSession::forget);
    connect(&match, &MatchSession::answerChanged, this, &MissSession::forget);
    connect(&match, &MatchSession::pickChanged, this, [this] {
        if (match_.pick())
            show(std::nullopt);
    });
}

void MissSession::leave() {
    node_ = {};
    forget();
}

void MissSession::forget() {
    jobs_.cancel();
    show(std::nullopt);
    explanation_.reset();
    pause_.start();
    emit changed();
}

void MissSession::askAbout(NodeId node) {
    node_ = node;
    forget();
    run(static_cast<bool>(node));
    emit asked();
}

void MissSession::run(bool thenShow) {
    pause_.stop();
    if (!match_.isCurrent())
        return;
    jobs_.start([this, thenShow, answer = match_.answer(),
                 query = GivenQuery{*query_.query(), query_.text().toStdString()},
                 node = node_](const Job& job) {
        job.post([this, thenShow,
                  found = explainAnswer(*answer, query, {node}, job.control)
                              .result.value_or(Explanation())]() mutable {
            explanation_ = std::move(found);
            emit changed();
            if (thenShow && !explanation_->groups.empty())
                show(0);
        });
    });
}

void MissSession::show(std::optional<std::size_t> group, std::size_t member) {
    if (!group && !shown_)
        return;
    shown_ = group ? std::optional(explanation_->groups[*group].at(member)) : std::nullopt;
    member_ = member;
    if (const NearMiss* miss = shown()) {
        emit aboutToShow();
        match_.setPick(std::nullopt);
        view_.show(Priority::NearMiss, layerOf(*revisions_.model(), *miss));
        std::vector<Item> items{miss->blockedAt};
        items.insert(items.end(), miss->matched.begin(), miss->matched.end());
        view_.reveal(items);
    } else {
        view_.show(Priority::NearMiss, std::nullopt);
    }
    emit shownChanged();
}

} // namespace opscope
