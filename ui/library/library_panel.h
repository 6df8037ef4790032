#pragma once

#include "ui/document/query_session.h"
#include "ui/library/library_counts.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;
class QToolButton;

namespace opscope {

/// The library's patterns with their counts in the open model. A click loads one into the editor.
class LibraryPanel : public QWidget {
    Q_OBJECT

public:
    LibraryPanel(QuerySession& query, Library& library, const LibraryCounts& counts, Notices& notices);

    /// Puts a pattern into the editor.
    void load(const LibraryPattern& pattern);

    /// Asks for a title and a description, and adds the editor's query to the user's own patterns.
    void saveQuery(QWidget* parent);

signals:
    void loaded();
    /// The chosen pattern is in the editor, and the user wants to see it there.
    void showRequested();

private:
    /// Null if none is chosen.
    const LibraryPattern* chosen() const;
    QString descriptionOf(const LibraryPattern& pattern) const;
    void showList();
    void showTally(std::size_t place);
    void applyFilter();
    void showChosen();
    void loadSelected();

    QuerySession& query_;
    Library& library_;
    const LibraryCounts& counts_;
    QLineEdit* filter_;
    QListWidget* list_;
    QLabel* description_;
    QToolButton* save_;
    QToolButton* show_;
    QToolButton* remove_;
    std::string chosenName_;
};

} // namespace opscope
