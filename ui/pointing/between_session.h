#pragma once

#include "core/suggest/walk_choices.h"
#include "ui/document/document.h"

namespace opscope {

class ChoiceStrip;

/// Paths Between These: writes the walk between two nodes, and offers wider ones while one of them is the
/// query.
class BetweenSession : public QObject {
    Q_OBJECT

public:
    explicit BetweenSession(Document& document);

    void ask(NodeId one, NodeId other);
    QWidget* makeStrip();

signals:
    void answered();
    void changed();

private:
    void forget();
    void showIn(ChoiceStrip& strip) const;

    Document& document_;
    std::vector<WalkChoice> choices_;
    JobRunner jobs_;
};

} // namespace opscope
