#pragma once

#include "ui/document/document.h"
#include "ui/workspace/library.h"

#include <QStackedWidget>

namespace opscope {

class PatternCard;

/// Shows a card in place of the query's form, while the query is a library pattern's unchanged text.
class Showcase : public QStackedWidget {
    Q_OBJECT

public:
    Showcase(Document& document, const Library& library);

    /// Takes over the form, and returns what to lay out instead.
    QWidget* inPlaceOf(QWidget* form);
    bool showsCard() const;
    /// Goes back to the card, even if the user has asked for this pattern's form.
    void showCard();
    void showForm();

signals:
    void switched();

private:
    /// Null if the query is none of the library's.
    const LibraryPattern* currentPattern() const;
    void followQuery();
    void present(const LibraryPattern* pattern);
    /// In a splitter, the card takes all the height that the others can spare, and the form gives it back.
    void shareHeight();

    const QuerySession& query_;
    const Library& library_;
    PatternCard* card_;
    QWidget* form_ = nullptr;
    /// The pattern whose form was asked for. An undo that comes back to its text leaves the form up.
    std::string edited_;
    QList<int> heightsWithForm_;
};

} // namespace opscope
