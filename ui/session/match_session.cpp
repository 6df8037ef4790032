#include "ui/session/match_session.h"

#include "ui/render/strings.h"

namespace opscope {

MatchSession::MatchSession(const ModelSession& model, const QuerySession& query)
    : model_(model), query_(query) {
    connect(&model, &ModelSession::documentChanged, this, [this] {
        setAnswer(nullptr);
        run();
    });
    connect(&query, &QuerySession::queryChanged, this, &MatchSession::run);
}

void MatchSession::run() {
    const std::optional<Query>& query = query_.query();
    if (!query || !model_.document()) {
        jobs_.cancel();
        setAnswer(nullptr);
        return;
    }
    isOutdated_ = true;
    jobs_.start(
        [this, document = model_.document(), asked = *query](const Job& job) { work(job, document, asked); });
}

// Runs on a worker thread, where `this` may only be passed on to what is posted.
void MatchSession::work(const Job& job, const DocumentPtr& document, const Query& query) {
    const Model& model = *document->model;
    const WalkRules rules = rulesOf(model, query.walk());
    Result<Walk> walk = Walk::run(model, rules, job.control);
    if (!walk) {
        job.post([this, why = asSentence(walk.error().message)] { setAnswer(nullptr, why); });
        return;
    }
    const auto answer = std::make_shared<const Answer>(Answer{document, std::move(*walk)});
    job.post([this, answer] { setAnswer(answer); });

    const Result<Acceptance> accepted = countAccepted(model, rules, job.control);
    if (!accepted)
        return;
    const std::string why =
        answer->walk.opset().empty() ? whyEmpty(model, rules, *accepted, job.control).value_or("") : "";
    job.post([this, counts = *accepted, why] {
        acceptance_ = counts;
        whyNothing_ = toQt(why);
        emit detailsChanged();
    });

    Result<PathIndex> index = PathIndex::build(answer->walk, job.control);
    if (!index)
        return;
    const auto both =
        std::make_shared<std::pair<std::shared_ptr<const Answer>, PathIndex>>(answer, std::move(*index));
    job.post([this, both] {
        pathIndex_ = {both, &both->second};
        emit detailsChanged();
    });
}

void MatchSession::setAnswer(std::shared_ptr<const Answer> answer, const QString& whyNothing) {
    // The old counts stay until the new ones come, so that they do not flicker.
    if (!answer)
        acceptance_.reset();
    answer_ = std::move(answer);
    pathIndex_.reset();
    whyNothing_ = whyNothing;
    currentPath_.reset();
    isOutdated_ = false;
    emit answerChanged();
    emit detailsChanged();
}

void MatchSession::setCurrentPath(std::optional<NumberedPath> path) {
    currentPath_ = std::move(path);
    emit currentPathChanged();
}

} // namespace opscope
