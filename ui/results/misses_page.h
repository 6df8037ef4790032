#pragma once

#include "ui/document/match_session.h"
#include "ui/document/miss_session.h"
#include "ui/document/query_session.h"
#include "ui/document/revisions.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QToolButton;

namespace opscope {

/// The places that almost match, or why one node does not, with the change that would admit the chosen one.
class MissesPage : public QWidget {
    Q_OBJECT

public:
    MissesPage(const Revisions& revisions, QuerySession& query, MatchSession& match, MissSession& misses);

private:
    QString heading() const;
    void showList();
    void showChosen();
    /// To the next or previous of the near misses that equal the chosen one, around the ends.
    void step(bool forward);

    const Revisions& revisions_;
    QuerySession& query_;
    MatchSession& match_;
    MissSession& misses_;
    QLabel* heading_;
    QToolButton* all_;
    QWidget* stepper_;
    QLabel* member_;
    QListWidget* list_;
    QToolButton* fix_;
};

} // namespace opscope
