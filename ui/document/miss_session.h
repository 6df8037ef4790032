#pragma once

#include "ui/document/view_session.h"

#include <QTimer>

namespace opscope {

/// The near misses of the query, or why one node does not match. They follow the answer once typing pauses.
class MissSession : public QObject {
    Q_OBJECT

public:
    MissSession(const Revisions& revisions, const QuerySession& query, MatchSession& match,
                ViewSession& view);

    /// Nothing until it is known for the text as it stands.
    const std::optional<Explanation>& explanation() const { return explanation_; }
    /// The node that was asked about, if any.
    NodeId node() const { return node_; }
    /// With no node, goes back to all near misses.
    void askAbout(NodeId node);

    /// The one that is lit, or null.
    const NearMiss* shown() const { return shown_ ? &*shown_ : nullptr; }
    /// Its place among the members of its group.
    std::size_t shownMember() const { return member_; }
    void show(std::optional<std::size_t> group, std::size_t member = 0);

    /// Drops all that is about the current revision.
    void leave();

    JobRunner& jobs() { return jobs_; }

signals:
    void changed();
    void aboutToShow();
    void shownChanged();
    void asked();

private:
    void forget();
    void run(bool thenShow);

    const Revisions& revisions_;
    const QuerySession& query_;
    MatchSession& match_;
    ViewSession& view_;
    NodeId node_;
    std::optional<Explanation> explanation_;
    std::optional<NearMiss> shown_;
    std::size_t member_ = 0;
    QTimer pause_;
    JobRunner jobs_;
};

} // namespace opscope
