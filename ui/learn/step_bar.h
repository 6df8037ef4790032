#pragma once

#include "ui/document/query_session.h"
#include "ui/document/trace_session.h"
#include "ui/document/view_session.h"
#include "ui/learn/prediction_session.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QSlider;
class QToolButton;

namespace opscope {

/// Beneath the canvas while a search is stepped through: what happens, and the controls.
class StepBar : public QFrame {
    Q_OBJECT

public:
    StepBar(QuerySession& query, ViewSession& view, TraceSession& trace, PredictionSession& prediction);

    /// Gives one of the menu's actions a button.
    void addButton(QAction* action);

private:
    QString sentence() const;
    QString details() const;
    QString labelsAtStep() const;
    QString pathAtStep() const;
    void refresh();

    QuerySession& query_;
    ViewSession& view_;
    TraceSession& trace_;
    QLabel* sentence_;
    QLabel* details_;
    QLabel* counter_;
    QSlider* scrubber_;
    QToolButton* everywhere_;
    QHBoxLayout* buttons_;
};

} // namespace opscope
