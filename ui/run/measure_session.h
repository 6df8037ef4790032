#pragma once

#include "ui/document/document.h"

namespace opscope {

/// Runs, times, imports and compares for one document, when the user asks, and hands the outcome to its
/// revisions.
class MeasureSession : public QObject {
    Q_OBJECT

public:
    explicit MeasureSession(Document& document);

    /// How the user has chosen to run the model.
    const RunOptions& options() const { return options_; }
    void changeOptions(const std::function<void(RunOptions&)>& change);

    void run();
    /// Afterwards the graph is coloured by what is new.
    void measure(MeasureOptions wanted);
    /// For what has been measured of the current revision elsewhere.
    void take(const Measured& measured);
    void forget();

    /// A run of an earlier revision, until there is a newer one.
    const Run* staleRun() const { return stale_.run.get(); }
    bool hasStale() const { return stale_.measurements != Measurements(); }

    bool hasTrouble() const;
    /// Selects the node where the NaNs start, and lights the way from there to an output.
    void goToTrouble();
    void hideTrouble();

    JobRunner& jobs() { return jobs_; }

signals:
    void changed();
    void failedBeside(opscope::NodeId node);

private:
    void fail(const RunError& error, ComparedSide side);
    void putAside();
    void bringBack();

    Document& document_;
    RunOptions options_;
    Measured stale_;
    std::weak_ptr<const Revision> staleRevision_;
    JobRunner jobs_;
};

} // namespace opscope
