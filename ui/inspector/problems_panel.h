#pragma once

#include "ui/inspector/inspection.h"
#include "ui/models/graph_selection.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace opscope {

/// Lists what is wrong with the model. Choosing an entry goes to its node or value.
class ProblemsPanel : public QWidget {
    Q_OBJECT

public:
    ProblemsPanel(Session& session, GraphSelection& selection, const Inspection& inspection);

    /// From the last, the first.
    void goToNext();

private:
    void refill();
    void goTo(int row);

    Session& session_;
    GraphSelection& selection_;
    const Inspection& inspection_;
    QLabel* summary_;
    QListWidget* list_;
};

} // namespace opscope
