#include "ui/learn/prediction_session.h"

#include "ui/render/trace_highlight.h"

#include <QGuiApplication>

namespace opscope {

PredictionSession::PredictionSession(Document& document) : document_(document) {
    connect(&document.trace, &TraceSession::changed, this, &PredictionSession::followTrace);
    connect(&document.selection, &GraphSelection::changed, this, [this] {
        // A right click selects too. The answer waits until the selection has finished changing.
        if (question_ && !QGuiApplication::mouseButtons().testFlag(Qt::RightButton))
            QMetaObject::invokeMethod(this, &PredictionSession::takeSelection, Qt::QueuedConnection);
    });
    connect(&document.revisions, &Revisions::aboutToChange, this, [this] { question_.reset(); });
    connect(this, &PredictionSession::changed, &document, &Document::changed);
}

void PredictionSession::setOn(bool isOn) {
    isOn_ = isOn;
    quiz_.reset();
    question_.reset();
    feedback_.reset();
    if (document_.trace.isOpen())
        document_.trace.setPlaying(false);
    else if (isOn)
        document_.trace.open();
    emit changed();
}

void PredictionSession::followTrace() {
    TraceSession& trace = document_.trace;
    if (!isOn_)
        return;
    isOn_ = trace.isOpen();
    const bool hasMoved = std::exchange(place_, trace.place()) != trace.place();
    if (!quiz_ || quiz_->trace() != trace.trace()) {
        quiz_ = trace.trace() ? std::optional(Quiz(trace.trace())) : std::nullopt;
        feedback_.reset();
    }
    if (hasMoved)
        feedback_.reset();
    question_ = quiz_ ? quiz_->questionAbout(place_ + 1) : std::nullopt;
    if (question_ && hasMoved && trace.isPlaying()) {
        // That comes back here.
        trace.setPlaying(false);
        return;
    }
    if (question_)
        ask();
    emit changed();
}

void PredictionSession::ask() {
    // A click on a node that is selected already would go unnoticed.
    if (question_->kind == Quiz::Question::Kind::NextNode)
        document_.selection.choose({});
    document_.view.show(Priority::Step, layerOf(*quiz_->trace(), place_, question_->subject));
    document_.view.reveal({question_->surroundings.begin(), question_->surroundings.end()});
}

void PredictionSession::takeSelection() {
    const std::vector<Item> items = document_.selection.selectedItems();
    if (!question_ || question_->kind != Quiz::Question::Kind::NextNode || items.size() != 1 ||
        !std::holds_alternative<NodeId>(items.front()))
        return;
    document_.selection.choose({});
    goOn(quiz_->answer(*question_, std::get<NodeId>(items.front())));
}

void PredictionSession::answer(bool isYes) {
    if (question_ && question_->kind == Quiz::Question::Kind::YesOrNo)
        goOn(quiz_->answer(*question_, isYes));
}

void PredictionSession::goOn(const Quiz::Feedback& feedback) {
    const std::size_t asked = question_->place;
    document_.trace.goTo(quiz_->questionAbout(asked) ? asked - 1 : asked);
    feedback_ = feedback;
    emit changed();
}

void PredictionSession::goToNextQuestion() {
    std::size_t place = place_ + 1;
    while (quiz_ && place + 1 < document_.trace.stepCount() && !quiz_->questionAbout(place + 1))
        ++place;
    document_.trace.goTo(place);
}

} // namespace opscope
