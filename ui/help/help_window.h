#pragma once

#include "ui/help/manual.h"
#include "ui/workspace/workspace.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;
class QToolButton;

namespace opscope {

class ManualView;

/// The manual, in a window beside the shell: a list of pages or of what a search has found, and one page.
class HelpWindow : public QWidget {
    Q_OBJECT

public:
    HelpWindow(std::vector<ManualPage> pages, const Workspace& workspace, QWidget* parent);

    /// Brings the window up at that place, with no search.
    void present(const ManualPlace& place);
    /// As it is written on the page that is shown.
    void follow(const QString& link);
    const ManualPlace& place() const { return visits_[visit_].place; }

signals:
    void exampleChosen(const QString& query);

private:
    struct Visit {
        ManualPlace place;
        /// How far the page was scrolled when it was left.
        std::optional<int> scrolled;
    };

    QWidget* buildSide();
    QWidget* buildBar();
    QStringList searchedWords() const;
    void fillList();
    void choose(int row);
    void goTo(const ManualPlace& place);
    void revisit(std::size_t visit);
    void showVisit();
    void showTheme();

    std::vector<ManualPage> pages_;
    const Workspace& workspace_;
    ManualView* view_;
    QLineEdit* search_ = nullptr;
    QListWidget* list_ = nullptr;
    QLabel* tally_ = nullptr;
    QLabel* title_ = nullptr;
    QToolButton* back_ = nullptr;
    QToolButton* forward_ = nullptr;
    /// By row of the list.
    std::vector<ManualPlace> listed_;
    std::vector<Visit> visits_;
    std::size_t visit_ = 0;
};

} // namespace opscope
