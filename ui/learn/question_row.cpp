#include "ui/learn/question_row.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QVBoxLayout>

namespace opscope {

QuestionRow::QuestionRow(PredictionSession& prediction)
    : prediction_(prediction),
      feedback_(makeLabel("muted")),
      score_(makeLabel("muted")),
      question_(makeLabel("plain")),
      yes_(makeButton("segment", "predictYes", " Yes ", "Answer yes")),
      no_(makeButton("segment", "predictNo", " No ", "Answer no")),
      next_(makeButton("segment", "nextQuestion", "Go On", "Go on to the next question")) {
    setObjectName("questionRow");
    feedback_->setObjectName("predictionFeedback");
    score_->setObjectName("predictionScore");
    question_->setObjectName("predictionQuestion");
    question_->setWordWrap(true);
    for (QLabel* label : {feedback_, question_})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* past = new QHBoxLayout;
    past->addWidget(feedback_, 1);
    past->addWidget(score_);
    auto* coming = new QHBoxLayout;
    coming->setSpacing(6);
    coming->addWidget(question_, 1);
    for (QToolButton* button : {yes_, no_, next_})
        coming->addWidget(button);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 8, 4);
    layout->setSpacing(0);
    layout->addLayout(past);
    layout->addLayout(coming);

    connect(yes_, &QToolButton::clicked, this, [&prediction] { prediction.answer(true); });
    connect(no_, &QToolButton::clicked, this, [&prediction] { prediction.answer(false); });
    connect(next_, &QToolButton::clicked, &prediction, &PredictionSession::goToNextQuestion);
    connect(&prediction, &PredictionSession::changed, this, &QuestionRow::refresh);
    hide();
}

void QuestionRow::refresh() {
    const Quiz* quiz = prediction_.quiz();
    setVisible(prediction_.isOn() && quiz != nullptr && !quiz->trace()->steps().empty());
    if (isHidden())
        return;
    if (const std::optional<Quiz::Feedback>& feedback = prediction_.feedback()) {
        setLook(feedback_, feedback->isRight ? "success" : "error");
        feedback_->setText(
            ((feedback->isRight ? "✓ Right. " : "× Not so. ") + toQt(feedback->remark)).trimmed());
    } else {
        setLook(feedback_, "muted");
        feedback_->setText("Predict the next step");
    }
    feedback_->setToolTip(plainToolTip(feedback_->text()));
    score_->setText(
        quiz->answered() == 0 ? "" : QString("%1 of %2 right").arg(quiz->right()).arg(quiz->answered()));

    const std::optional<Quiz::Question>& question = prediction_.question();
    // A height that followed the text would shake the canvas.
    question_->setFixedHeight(2 * question_->fontMetrics().lineSpacing());
    if (question)
        question_->setText(toQt(question->text));
    else
        question_->setText(prediction_.isAtEnd() ? "No question is left." : "The next step needs no answer.");
    for (QToolButton* button : {yes_, no_})
        button->setVisible(question && question->kind == Quiz::Question::Kind::YesOrNo);
    next_->setVisible(!question && !prediction_.isAtEnd());
}

} // namespace opscope
