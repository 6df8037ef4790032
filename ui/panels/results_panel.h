#pragma once

#include "ui/models/graph_selection.h"
#include "ui/models/opset_model.h"
#include "ui/models/paths_model.h"
#include "ui/session/session.h"

#include "ui/models/matches_model.h"
#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;
class QTabWidget;
class QToolButton;

namespace opscope {

/// The answer: how much matched, its matches, operators and paths to step through, and what almost matched.
class ResultsPanel : public QWidget {
    Q_OBJECT

public:
    ResultsPanel(Session& session, GraphSelection& selection);

    /// To the next or previous path or match, around the ends.
    void step(bool forward);

private:
    QWidget* buildStepper();
    QWidget* buildPathsPage();
    void connectOperators();
    void goTo(const BigCount& number);
    void showTabs();
    void showMissCount();
    void showSummary();
    void showPick();
    void showSelection();

    Session& session_;
    GraphSelection& selection_;
    MatchesModel matches_{session_.match, session_.view};
    OpsetModel opset_{session_.match, session_.view};
    PathsModel paths_{session_.match};
    QLabel* summary_;
    QLabel* note_;
    QTabWidget* tabs_;
    QTableView* matchesView_;
    QTableView* opsetView_;
    QTableView* pathsView_;
    QWidget* stepper_ = nullptr;
    QLabel* stepped_ = nullptr;
    QLineEdit* pathNumber_ = nullptr;
    QToolButton* allPaths_ = nullptr;
    QWidget* pager_ = nullptr;
    QLabel* pageLabel_ = nullptr;
    /// A table is being made to show what was chosen elsewhere, which is no choice of the user's.
    bool isMirroring_ = false;
    /// The user chose that tab, so a new answer does not leave it.
    bool prefersMisses_ = false;
};

} // namespace opscope
