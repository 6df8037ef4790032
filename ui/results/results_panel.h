#pragma once

#include "ui/results/result_pages.h"

class QLineEdit;
class QTabWidget;
class QToolButton;

namespace opscope {

class FilterBar;

/// The answer: how much matched, its matches, operators and paths to step through, and what almost matched.
class ResultsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ResultsPanel(Document& document);

    /// To the next or previous path or match, around the ends.
    void step(bool forward) { pages_.step(forward); }
    void focusFilter();

    /// Whether the page in front is a table of the current answer. The next two need one.
    bool hasRows() const;
    void chooseColumns();
    ResultPages::Rows rowsToTakeAway() const { return pages_.rowsToTakeAway(*kindInFront()); }
    /// For the rows that are selected on the page in front: the nodes of each match, path or operator.
    std::vector<std::vector<NodeId>> selectedNodeLists() const;

signals:
    void menuRequested(bool isAboutNode, const QPoint& onScreen);
    /// What hasRows() says may have changed.
    void rowsChanged();

private:
    std::optional<ResultKind> kindInFront() const;
    QLayout* buildHead();
    QWidget* buildStepper();
    QWidget* buildPathsPage();
    void offerMenus();
    void showTabs();
    void showMissCount();
    void showSummary();
    void showPick();
    void showPager();

    QuerySession& query_;
    MatchSession& match_;
    MissSession& misses_;
    ResultPages pages_;
    QLabel* summary_;
    QLabel* allAlike_;
    QLabel* note_;
    QTabWidget* tabs_;
    FilterBar* filter_;
    QWidget* stepper_ = nullptr;
    QLineEdit* pathNumber_ = nullptr;
    QToolButton* allPaths_ = nullptr;
    QWidget* pager_ = nullptr;
    QLabel* pageLabel_ = nullptr;
    /// The user chose that tab, so a new answer does not leave it.
    bool prefersMisses_ = false;
    bool areAllAlike_ = false;
};

} // namespace opscope
