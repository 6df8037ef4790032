#pragma once

#include "core/trace/trace.h"
#include "ui/document/miss_session.h"

namespace opscope {

/// The step-through: a recording of the search, and a place in it. It follows the query while it is open.
class TraceSession : public QObject {
    Q_OBJECT

public:
    TraceSession(const Revisions& revisions, const QuerySession& query, MatchSession& match,
                 MissSession& misses, ViewSession& view);

    bool isOpen() const { return isOpen_; }
    /// With a node, the search begins only there.
    void open(NodeId onlyStart = {});
    void close();
    NodeId onlyStart() const { return onlyStart_; }

    /// Null until it is recorded for the text as it stands. It keeps its model alive.
    const std::shared_ptr<const Trace>& trace() const { return trace_; }
    /// Why there is none, if recording failed.
    const QString& fault() const { return fault_; }
    std::size_t stepCount() const { return trace_ ? trace_->steps().size() : 0; }
    std::size_t place() const { return place_; }
    /// A place past the last is taken for the last.
    void goTo(std::size_t place);
    void step(bool forward);
    /// Or to the end, if no match is left.
    void goToNextMatch();

    bool isPlaying() const { return player_.isActive(); }
    void setPlaying(bool plays);
    void setStepsPerSecond(double rate);

    /// Drops all that is about the current revision.
    void leave();

    JobRunner& jobs() { return jobs_; }

signals:
    void changed();

private:
    void forget();
    void record();

    const Revisions& revisions_;
    const QuerySession& query_;
    MatchSession& match_;
    MissSession& misses_;
    ViewSession& view_;
    bool isOpen_ = false;
    NodeId onlyStart_;
    std::shared_ptr<const Trace> trace_;
    QString fault_;
    std::size_t place_ = 0;
    QTimer player_;
    JobRunner jobs_;
};

} // namespace opscope
