#pragma once

#include "ui/learn/lesson_session.h"

#include <QFrame>

class QLabel;
class QToolButton;

namespace opscope {

/// Beneath a page with an exercise: Check, the hints, and how the answer did.
class ExerciseBox : public QFrame {
    Q_OBJECT

public:
    explicit ExerciseBox(LessonSession& lessons);

signals:
    /// It has given a hint or a verdict.
    void spoke();
    /// The first attempt, or the solution, is to go into the editor.
    void queryOffered(const QString& text);
    /// By its place in Lesson::models.
    void modelWanted(std::size_t place);

private:
    void startPage();
    void giveHint();
    void showVerdict();
    /// The first model in which the answer is wrong, the shown one before the other.
    std::size_t wrongModel() const;

    LessonSession& lessons_;
    QLabel* verdict_;
    QLabel* hint_;
    QToolButton* nextHint_;
    QToolButton* start_;
    QToolButton* otherModel_;
    std::size_t hintsGiven_ = 0;
};

} // namespace opscope
