#pragma once

#include "ui/results/opset_model.h"
#include "ui/results/paths_model.h"

#include "ui/document/document.h"
#include "ui/results/matches_model.h"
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
    explicit ResultsPanel(Document& document);

    /// To the next or previous path or match, around the ends.
    void step(bool forward);

signals:
    void menuRequested(bool isAboutNode, const QPoint& onScreen);

private:
    void offerMenus();
    void chooseColumns(const QPoint& onScreen);
    QWidget* buildStepper();
    QWidget* buildPathsPage();
    void connectOperators();
    void goTo(const BigCount& number);
    void showTabs();
    void showMissCount();
    void showSummary();
    void showPick();
    void showSelection();

    QuerySession& query_;
    MatchSession& match_;
    ViewSession& view_;
    MissSession& misses_;
    GraphSelection& selection_;
    MatchesModel matches_{match_, view_};
    OpsetModel opset_{match_, view_};
    PathsModel paths_{match_};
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
