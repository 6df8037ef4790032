#pragma once

#include "core/match/similar.h"
#include "ui/document/query_session.h"

namespace opscope {

/// Find similar: writes the query for some nodes, and again whenever a switch changes.
class SimilarSession : public QObject {
    Q_OBJECT

public:
    SimilarSession(const Revisions& revisions, QuerySession& query, Notices& notices);

    void find(std::vector<NodeId> nodes);
    Likeness likeness() const { return likeness_; }
    void setLikeness(Likeness likeness);
    /// How many nodes the editor's text was made from; 0 once it has been edited.
    std::size_t nodeCount() const { return text_ == query_.text() ? nodes_.size() : 0; }

    JobRunner& jobs() { return jobs_; }

signals:
    void written();

private:
    const Revisions& revisions_;
    QuerySession& query_;
    Notices& notices_;
    std::vector<NodeId> nodes_;
    Likeness likeness_;
    QString text_;
    JobRunner jobs_;
};

} // namespace opscope
