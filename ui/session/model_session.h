#pragma once

#include "core/io/staged_files.h"
#include "ui/jobs/job_runner.h"
#include "ui/render/revision.h"

namespace opscope {

/// The open model. It is replaced only by one that has loaded whole, and nothing is written over its files.
class ModelSession : public QObject {
    Q_OBJECT

public:
    /// Null until a model is open.
    const RevisionPtr& revision() const { return revision_; }
    JobRunner& jobs() { return jobs_; }

    /// `whenOpen` runs after changed(), if the model opens.
    void open(const QString& path, std::function<void()> whenOpen = {});

    /// Puts a rewrite of the open model, or what it was before one, in its place.
    void revise(RevisionPtr revision);
    /// Whether the last change came from revise() and not from a file.
    bool isRevision() const { return isRevision_; }

signals:
    /// The time to drop ids of the old model: those who follow changed() set each other going.
    void aboutToChange();
    void changed();
    void failed(const QString& message);

private:
    RevisionPtr revision_;
    std::optional<GuardedModel> guard_;
    bool isRevision_ = false;
    JobRunner jobs_;
};

} // namespace opscope
