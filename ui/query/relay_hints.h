#pragma once

#include "core/suggest/walk_choices.h"
#include "ui/document/match_session.h"

#include <QTimer>
#include <QWidget>

namespace opscope {

/// Buttons that add to a walk's relay the types that would let more paths through.
class RelayHints : public QWidget {
    Q_OBJECT

public:
    RelayHints(QuerySession& query, const Revisions& revisions, const MatchSession& match);

private:
    void lookForHints();
    void offer(const std::vector<RelaySuggestion>& suggestions);

    QuerySession& query_;
    const Revisions& revisions_;
    const MatchSession& match_;
    /// The search waits until typing rests, so that it never holds up an answer.
    QTimer rest_;
    JobRunner jobs_;
};

} // namespace opscope
