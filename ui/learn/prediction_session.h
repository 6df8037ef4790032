#pragma once

#include "core/trace/quiz.h"
#include "ui/document/document.h"

namespace opscope {

/// Stops the step-through before each step that can be predicted, and takes the learner's answer. A node is
/// given by selecting it. Stepping on without an answer skips the question.
class PredictionSession : public QObject {
    Q_OBJECT

public:
    explicit PredictionSession(Document& document);

    bool isOn() const { return isOn_; }
    /// Turning it on opens the step-through, and begins a new score.
    void setOn(bool isOn);

    /// Null until the search is recorded. A new recording has a new score.
    const Quiz* quiz() const { return quiz_ ? &*quiz_ : nullptr; }
    /// About the step after the one on show.
    const std::optional<Quiz::Question>& question() const { return question_; }
    /// On the last answer, until the learner moves on.
    const std::optional<Quiz::Feedback>& feedback() const { return feedback_; }
    bool isAtEnd() const { return document_.trace.place() + 1 >= document_.trace.stepCount(); }

    void answer(bool isYes);
    /// To just before the next step that has a question, or else to the end.
    void goToNextQuestion();

signals:
    void changed();

private:
    void followTrace();
    void ask();
    void takeSelection();
    void goOn(const Quiz::Feedback& feedback);

    Document& document_;
    bool isOn_ = false;
    std::optional<Quiz> quiz_;
    std::optional<Quiz::Question> question_;
    std::optional<Quiz::Feedback> feedback_;
    std::size_t place_ = 0;
};

} // namespace opscope
