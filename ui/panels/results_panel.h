#pragma once

#include "ui/models/graph_selection.h"
#include "ui/models/opset_model.h"
#include "ui/models/paths_model.h"
#include "ui/session/session.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;
class QTabWidget;
class QToolButton;

namespace opscope {

/// The answer: how much matched, the operators as a table, and the paths to step through.
class ResultsPanel : public QWidget {
    Q_OBJECT

public:
    ResultsPanel(Session& session, GraphSelection& selection);

    void stepPath(bool forward) { paths_.step(forward); }

private:
    QWidget* buildStepper();
    QWidget* buildPathsPage();
    void connectOperators();
    void showSummary();
    void showPick();
    void showSelection();

    Session& session_;
    GraphSelection& selection_;
    OpsetModel opset_{session_.match, session_.view};
    PathsModel paths_{session_.match};
    QLabel* summary_;
    QLabel* note_;
    QTabWidget* tabs_;
    QTableView* opsetView_;
    QTableView* pathsView_;
    QWidget* stepper_ = nullptr;
    QLineEdit* pathNumber_ = nullptr;
    QToolButton* allPaths_ = nullptr;
    QWidget* pager_ = nullptr;
    QLabel* pageLabel_ = nullptr;
    /// A table is being made to show what was chosen elsewhere, which is no choice of the user's.
    bool isMirroring_ = false;
};

} // namespace opscope
