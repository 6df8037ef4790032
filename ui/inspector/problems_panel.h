#pragma once

#include "ui/document/graph_selection.h"
#include "ui/inspector/inspection.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace opscope {

/// Lists what is wrong with the model. Choosing an entry goes to its node or value.
class ProblemsPanel : public QWidget {
    Q_OBJECT

public:
    ProblemsPanel(const Revisions& revisions, ViewSession& view, GraphSelection& selection,
                  const Inspection& inspection);

    /// From the last, the first.
    void goToNext();

private:
    void refill();
    void goTo(int row);

    const Revisions& revisions_;
    ViewSession& view_;
    GraphSelection& selection_;
    const Inspection& inspection_;
    QLabel* summary_;
    QListWidget* list_;
};

} // namespace opscope
