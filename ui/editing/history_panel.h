#pragma once

#include "ui/editing/verify_session.h"
#include "ui/shell/commands.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QToolButton;

namespace opscope {

/// The steps that lead from a document's file to its model.
class HistoryPanel : public QWidget {
    Q_OBJECT

public:
    HistoryPanel(Document& document, VerifySession& verifier, Commands& commands);

private:
    void refill();
    void showOutcome();
    void undoSelected();

    Document& document_;
    VerifySession& verifier_;
    QLabel* advice_;
    QListWidget* steps_;
    QToolButton* undo_;
    QLabel* outcome_;
};

} // namespace opscope
