#pragma once

#include "ui/models/finder.h"
#include "ui/models/graph_selection.h"
#include "ui/session/session.h"

#include <QLineEdit>

namespace opscope {

class Suggester;

/// Finds nodes and values by name or type while the user types. Enter goes to each in turn.
class FindField : public QLineEdit {
    Q_OBJECT

public:
    FindField(Session& session, GraphSelection& selection);

signals:
    /// "3 of 53", or that there is nothing.
    void reported(const QString& message);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void search(bool thenGo);
    void offer();
    void goTo(std::size_t place);

    Session& session_;
    GraphSelection& selection_;
    Suggester* suggester_;
    /// Empty while a search is under way.
    std::optional<Findings> findings_;
    std::size_t next_ = 0;
    JobRunner jobs_;
};

} // namespace opscope
