#include "ui/document/edit_session.h"

#include "ui/render/strings.h"

#include <QScopedValueRollback>

namespace opscope {

EditSession::EditSession(Revisions& revisions, const QuerySession& query, const MatchSession& match,
                         Notices& notices)
    : revisions_(revisions), query_(query), match_(match), notices_(notices) {
    // After an undo or a reload, the user no longer sees what the waiting edits were meant for.
    connect(&revisions, &Revisions::aboutToChange, this, [this] {
        if (!isPushing_)
            jobs_.cancel();
    });
    connect(&jobs_, &JobRunner::busyChanged, this, [this] {
        if (!jobs_.busy() && !isPushing_)
            requests_.clear();
    });
}

void EditSession::apply(std::vector<Edit> edits, WhenDone whenDone) {
    enqueue({[edits = std::move(edits)](const PreparedEdit::Base& base, const Control& control) {
                 return PreparedEdit::make(base, edits, control);
             },
             std::move(whenDone)});
}

void EditSession::applyTo(std::vector<NodeId> nodes, Aimed edit, WhenDone whenDone) {
    applyAimed(std::move(nodes), {}, std::move(edit), std::move(whenDone));
}

void EditSession::applyToMatches(Aimed edit, WhenDone whenDone) {
    applyAimed(match_.answer()->nodes(), query_.text().toStdString(), std::move(edit), std::move(whenDone));
}

void EditSession::applyAimed(std::vector<NodeId> nodes, std::string preferred, Aimed edit,
                             WhenDone whenDone) {
    enqueue({[model = revisions_.model(), nodes = std::move(nodes), preferred = std::move(preferred),
              edit = std::move(edit)](const PreparedEdit::Base& base, const Control& control) {
                 return PreparedEdit::make(
                     base, std::array{edit(queryAimedAt(model, nodes, preferred, control))}, control);
             },
             std::move(whenDone)});
}

void EditSession::takeBack(std::size_t step) {
    enqueue({[step, meant = revisions_.history().steps.at(step)](const PreparedEdit::Base& base,
                                                                 const Control& control) {
        if (step >= base.history.steps.size() || base.history.steps[step] != meant)
            return Result<PreparedEdit>(failure("the steps have changed meanwhile"));
        return prefixed("that step cannot be undone alone, for it would break ",
                        PreparedEdit::without(base, step, control));
    }});
}

bool EditSession::canEditMatches() const {
    return match_.isCurrent() && match_.hasMatches() && match_.answer()->complete();
}

void EditSession::enqueue(Request request) {
    requests_.push_back(std::move(request));
    if (requests_.size() == 1)
        startNext();
}

void EditSession::startNext() {
    emit notices_.outdated();
    jobs_.start([this, prepare = requests_.front().prepare, base = revisions_.base()](const Job& job) {
        job.post([this, prepared = prepare(base, job.control)] { finish(prepared); });
    });
}

void EditSession::finish(const Result<PreparedEdit>& prepared) {
    const WhenDone whenDone = requests_.front().whenDone;
    if (prepared && !prepared->changesNothing) {
        const QScopedValueRollback pushing(isPushing_, true);
        revisions_.push(*prepared);
    }
    requests_.pop_front();
    if (!requests_.empty())
        startNext();

    const QString error = prepared ? QString() : asSentence(prepared.error().message);
    if (prepared)
        emit notices_.mentioned(toQt(prepared->summary));
    if (prepared && !prepared->warnings.empty())
        emit notices_.warned(asSentences(prepared->warnings));
    if (whenDone)
        whenDone(error);
    else if (!prepared)
        emit notices_.failed(error + " Nothing has changed.");
}

} // namespace opscope
