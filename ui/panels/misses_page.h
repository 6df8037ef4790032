#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QToolButton;

namespace opscope {

/// The places that almost match, or why one node does not, with the change that would admit the chosen one.
class MissesPage : public QWidget {
    Q_OBJECT

public:
    explicit MissesPage(Session& session);

private:
    QString heading() const;
    void showList();
    void showChosen();

    Session& session_;
    QLabel* heading_;
    QToolButton* all_;
    QListWidget* list_;
    QToolButton* fix_;
};

} // namespace opscope
