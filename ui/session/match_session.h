#pragma once

#include "core/match/acceptance.h"
#include "core/match/path_index.h"
#include "ui/session/query_session.h"

namespace opscope {

/// A walk with the model that it points into.
struct Answer {
    DocumentPtr document;
    Walk walk;
};

struct NumberedPath {
    /// From 0.
    BigCount number;
    Path nodes;
};

/// Answers the query whenever it or the model changes: first the opset, for the highlights, then what each
/// clause accepts, and last the count of paths.
class MatchSession : public QObject {
    Q_OBJECT

public:
    MatchSession(const ModelSession& model, const QuerySession& query);

    /// Each is null, or empty, until it is known.
    const std::shared_ptr<const Answer>& answer() const { return answer_; }
    const std::optional<Acceptance>& acceptance() const { return acceptance_; }
    /// It keeps its answer alive.
    const std::shared_ptr<const PathIndex>& pathIndex() const { return pathIndex_; }
    /// Why there is no match: which clause found nothing, or what went wrong.
    const QString& whyNothing() const { return whyNothing_; }
    bool hasMatches() const { return answer_ && !answer_->walk.opset().empty(); }
    /// Whether the answer is not to the text as it stands.
    bool isStale() const { return query_.error() || (isOutdated_ && !jobs_.busy()); }

    const std::optional<NumberedPath>& currentPath() const { return currentPath_; }
    void setCurrentPath(std::optional<NumberedPath> path);

    JobRunner& jobs() { return jobs_; }
    void run();

signals:
    void answerChanged();
    /// The acceptance, the reason or the path index has come in.
    void detailsChanged();
    void currentPathChanged();

private:
    void work(const Job& job, const DocumentPtr& document, const Query& query);
    void setAnswer(std::shared_ptr<const Answer> answer, const QString& whyNothing = {});

    const ModelSession& model_;
    const QuerySession& query_;
    std::shared_ptr<const Answer> answer_;
    std::optional<Acceptance> acceptance_;
    std::shared_ptr<const PathIndex> pathIndex_;
    QString whyNothing_;
    std::optional<NumberedPath> currentPath_;
    bool isOutdated_ = false;
    JobRunner jobs_;
};

} // namespace opscope
