#pragma once

#include "core/operations/match_query.h"
#include "ui/document/query_session.h"
#include "ui/render/highlight.h"

namespace opscope {

/// Answers the query whenever it or the model changes: first the nodes, for the highlights; then for a walk
/// what each clause accepts, and last the count of paths.
class MatchSession : public QObject {
    Q_OBJECT

public:
    MatchSession(const Revisions& revisions, const QuerySession& query);

    /// Each is null, or empty, until it is known. An answer keeps its model alive.
    const std::shared_ptr<const Answer>& answer() const { return answer_; }
    const std::optional<Acceptance>& acceptance() const { return acceptance_; }
    /// It keeps its answer alive.
    const std::shared_ptr<const PathIndex>& pathIndex() const { return pathIndex_; }
    /// Why there is no match: which clause found nothing, or what went wrong.
    const QString& whyNothing() const { return whyNothing_; }
    bool hasMatches() const { return answer_ && answer_->count() > 0; }
    /// Whether the answer is not to the text as it stands.
    bool isStale() const { return query_.error() || (isOutdated_ && !jobs_.busy()); }

    /// Whether the answer is to the query and the model as they stand.
    bool isCurrent() const { return answer_ && !isOutdated_ && !query_.error(); }

    /// Whether there is a query whose first answer in this revision has yet to come.
    bool isAwaited() const { return !answer_ && isOutdated_; }

    const std::optional<Pick>& pick() const { return pick_; }
    void setPick(std::optional<Pick> pick);
    /// Of `find`, `repeat` or `graph`, counting from 0. A number past the last is taken for the last.
    void pickMatch(std::size_t number);

    JobRunner& jobs() { return jobs_; }
    void run();
    /// Until the next run().
    void forget();

signals:
    void answerChanged();
    /// The acceptance, the reason or the path index has come in.
    void detailsChanged();
    void pickChanged();

private:
    void take(const Matched& soFar);
    void setAnswer(std::shared_ptr<const Answer> answer, const QString& whyNothing = {},
                   bool isOutdated = false);

    const Revisions& revisions_;
    const QuerySession& query_;
    std::shared_ptr<const Answer> answer_;
    std::optional<Acceptance> acceptance_;
    std::shared_ptr<const PathIndex> pathIndex_;
    QString whyNothing_;
    std::optional<Pick> pick_;
    bool isOutdated_ = false;
    JobRunner jobs_;
};

} // namespace opscope
