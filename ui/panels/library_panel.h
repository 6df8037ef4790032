#pragma once

#include "ui/session/session.h"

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
    explicit LibraryPanel(Session& session);

    /// Asks for a title and a description, and adds the editor's query to the user's own patterns.
    void saveQuery();

signals:
    void failed(const QString& message);
    /// The chosen pattern is in the editor, and the user wants to see it there.
    void editRequested();

private:
    /// Null if none is chosen.
    const LibrarySession::Entry* chosen() const;
    void showList();
    void showTally(std::size_t place);
    void applyFilter();
    void showChosen();
    void load();

    Session& session_;
    QLineEdit* filter_;
    QListWidget* list_;
    QLabel* description_;
    QToolButton* save_;
    QToolButton* edit_;
    QToolButton* remove_;
    std::string chosenName_;
};

} // namespace opscope
