#include "ui/session/match_session.h"

#include "ui/render/strings.h"

namespace opscope {

Result<std::shared_ptr<const Answer>> sharedAnswer(const RevisionPtr& revision, const Query& query,
                                                   const Control& control) {
    return Answer::run(*revision->model, query, control).map([&](Answer answer) {
        const auto both = std::make_shared<std::pair<RevisionPtr, Answer>>(revision, std::move(answer));
        return std::shared_ptr<const Answer>(both, &both->second);
    });
}

MatchSession::MatchSession(const ModelSession& model, const QuerySession& query)
    : model_(model), query_(query) {
    connect(&model, &ModelSession::changed, this, [this] {
        setAnswer(nullptr);
        run();
    });
    connect(&query, &QuerySession::queryChanged, this, &MatchSession::run);
}

void MatchSession::run() {
    const std::optional<Query>& query = query_.query();
    if (!query || !model_.revision()) {
        jobs_.cancel();
        setAnswer(nullptr);
        return;
    }
    isOutdated_ = true;
    jobs_.start(
        [this, revision = model_.revision(), asked = *query](const Job& job) { work(job, revision, asked); });
}

// Runs on a worker thread, where `this` may only be passed on to what is posted.
void MatchSession::work(const Job& job, const RevisionPtr& revision, const Query& query) {
    const Result<std::shared_ptr<const Answer>> found = sharedAnswer(revision, query, job.control);
    if (!found) {
        job.post([this, why = asSentence(found.error().message)] { setAnswer(nullptr, why); });
        return;
    }
    const std::shared_ptr<const Answer>& answer = *found;
    job.post([this, answer] { setAnswer(answer); });
    if (answer->walk() == nullptr)
        return;

    const Model& model = *revision->model;
    const WalkRules rules = rulesOf(model, query.walk());
    const Result<Acceptance> accepted = countAccepted(model, rules, job.control);
    if (!accepted)
        return;
    const std::string why =
        answer->nodes().empty() ? whyEmpty(model, rules, *accepted, job.control).value_or("") : "";
    job.post([this, counts = *accepted, why] {
        acceptance_ = counts;
        whyNothing_ = toQt(why);
        emit detailsChanged();
    });

    Result<PathIndex> index = PathIndex::build(*answer->walk(), job.control);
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
    if (!answer || answer->walk() == nullptr)
        acceptance_.reset();
    answer_ = std::move(answer);
    pathIndex_.reset();
    whyNothing_ = whyNothing;
    pick_.reset();
    isOutdated_ = false;
    emit answerChanged();
    emit detailsChanged();
}

void MatchSession::pickMatch(std::size_t number) {
    if (!hasMatches() || answer_->matches() == nullptr)
        return;
    number = std::min(number, answer_->count() - 1);
    const Match& match = answer_->matches()->list[number];
    setPick(Pick{number, match.nodes.empty() ? Path{match.root} : match.nodes});
}

void MatchSession::setPick(std::optional<Pick> pick) {
    pick_ = std::move(pick);
    emit pickChanged();
}

} // namespace opscope
