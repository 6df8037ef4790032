#pragma once

#include "core/query/library.h"
#include "ui/document/document.h"

#include <QWidget>

class QLabel;

namespace opscope {

class MatchView;

/// A library pattern's title and description, and a drawing of one of its matches in the open model.
class PatternCard : public QWidget {
    Q_OBJECT

public:
    explicit PatternCard(Document& document);

    /// The pattern that the query is; with null, the card rests.
    void setPattern(const LibraryPattern* pattern);

signals:
    void editRequested();

private:
    void showMatch();
    void say(const QString& message);

    Document& document_;
    QLabel* title_;
    QLabel* description_;
    QLabel* caption_;
    MatchView* picture_;
    bool hasPattern_ = false;
    JobRunner jobs_;
};

} // namespace opscope
