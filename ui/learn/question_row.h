#pragma once

#include "ui/learn/prediction_session.h"

#include <QFrame>

class QLabel;
class QToolButton;

namespace opscope {

/// In the step bar while steps are predicted: how the last answer did, the score, and the next question.
class QuestionRow : public QFrame {
    Q_OBJECT

public:
    explicit QuestionRow(PredictionSession& prediction);

private:
    void refresh();

    PredictionSession& prediction_;
    QLabel* feedback_;
    QLabel* score_;
    QLabel* question_;
    QToolButton* yes_;
    QToolButton* no_;
    QToolButton* next_;
};

} // namespace opscope
