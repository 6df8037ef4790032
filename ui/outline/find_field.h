#pragma once

#include "ui/document/graph_selection.h"
#include "ui/document/revisions.h"
#include "ui/document/view_session.h"
#include "ui/outline/finder.h"

#include <QLineEdit>

namespace opscope {

class Suggester;

/// Finds nodes and values by name or type while the user types. Enter goes to each in turn.
class FindField : public QLineEdit {
    Q_OBJECT

public:
    FindField(const Revisions& revisions, ViewSession& view, GraphSelection& selection);

signals:
    /// "3 of 53", or that there is nothing.
    void reported(const QString& message);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void search(bool thenGo);
    void offer();
    void goTo(std::size_t place);

    const Revisions& revisions_;
    ViewSession& view_;
    GraphSelection& selection_;
    Suggester* suggester_;
    /// Empty while a search is under way.
    std::optional<Findings> findings_;
    std::size_t next_ = 0;
    JobRunner jobs_;
};

} // namespace opscope
