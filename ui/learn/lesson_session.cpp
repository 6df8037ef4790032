#include "ui/learn/lesson_session.h"

#include "core/io/load_model.h"
#include "ui/render/strings.h"

namespace opscope {

LessonSession::LessonSession(Document& document) : document_(document) {
    connect(&document.query, &QuerySession::queryChanged, this, &LessonSession::forgetVerdict);
    document.activities.watch(jobs_, "Checking");
}

void LessonSession::open(const LessonFolder& folder) {
    open_ = folder;
    hasBeenUsed_ = true;
    turnTo(Lessons::lastPage(folder));
}

void LessonSession::close() {
    open_.reset();
    forgetVerdict();
    emit pageChanged();
}

void LessonSession::turnTo(std::size_t page) {
    page_ = page;
    Lessons::noteTurnedTo(*open_, this->page());
    forgetVerdict();
    emit pageChanged();
}

std::optional<std::size_t> LessonSession::shownModel() const {
    for (std::size_t place = 0; open_ && document_.revisions.current() && place < lesson().models.size();
         ++place) {
        std::error_code absent;
        if (std::filesystem::equivalent(document_.revisions.model()->path, lesson().models[place], absent) &&
            !document_.revisions.hasEdits())
            return place;
    }
    return std::nullopt;
}

void LessonSession::forgetVerdict() {
    jobs_.cancel();
    document_.view.show(Priority::Verdict, std::nullopt);
    if (std::exchange(verdict_, std::nullopt))
        emit verdictChanged();
}

void LessonSession::check() {
    if (const QuerySession& query = document_.query; !query.isWhole()) {
        verdict_ = failure(query.error() ? (query.isUnfinished() ? "the query is not finished: "
                                                                 : "the query has an error: ") +
                                               query.error()->message
                                         : "write a query first, in the form or as text");
        emit verdictChanged();
        return;
    }
    jobs_.start([this, answer = *document_.query.query(), exercise = *page().exercise,
                 paths = lesson().models](const Job& job) {
        const Result<ModelPtr> first = loadModel(paths[0], job.control);
        const Result<ModelPtr> second = first ? loadModel(paths[1], job.control) : first;
        const Result<Verdict> verdict =
            second ? judge(answer, exercise, {*first, *second}, job.control) : errorOf(second);
        job.post([this, verdict, first, second] {
            verdict_ = verdict;
            if (verdict)
                nodeCounts_ = {(*first)->nodes.size(), (*second)->nodes.size()};
            if (verdict && verdict->isRight())
                Lessons::noteSolved(*open_, page());
            showVerdict();
        });
    });
}

void LessonSession::showVerdict() {
    const std::optional<std::size_t> shown = shownModel();
    // The file may have changed since the window opened it.
    if (verdict_ && *verdict_ && shown && document_.revisions.model()->nodes.size() == nodeCounts_[*shown] &&
        !(*verdict_)->onModel[*shown].isNone()) {
        const Difference& difference = (*verdict_)->onModel[*shown];
        auto highlight = std::make_shared<Highlight>(*document_.revisions.model());
        highlight->light(difference.right, Ink::Relay);
        std::vector<Item> wrong;
        for (const auto& [nodes, text, ink] : {std::tuple(&difference.missing, "missing", paletteInk(4)),
                                               {&difference.extra, "extra", Ink::Fault}}) {
            highlight->light(*nodes, ink);
            for (const NodeId node : *nodes)
                highlight->badge(node, text, ink);
            wrong.insert(wrong.end(), nodes->begin(), nodes->end());
        }
        document_.trace.close();
        document_.misses.show(std::nullopt);
        document_.view.show(Priority::Verdict,
                            Layer{"Your answer",
                                  {{"right", Ink::Relay}, {"missing", paletteInk(4)}, {"extra", Ink::Fault}},
                                  highlight,
                                  true});
        document_.view.reveal(wrong);
    } else if (verdict_ && *verdict_ && document_.match.isCurrent() && document_.match.hasMatches()) {
        const std::vector<NodeId>& nodes = document_.match.answer()->nodes();
        document_.view.reveal({nodes.begin(), nodes.end()});
    }
    emit verdictChanged();
}

} // namespace opscope
