#pragma once

#include "ui/jobs/job_runner.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace opscope {

/// Shows work that takes more than a moment, with a button that cancels it.
class ProgressStrip : public QWidget {
    Q_OBJECT

public:
    ProgressStrip();

    /// `whenCancelled` runs if the user cancels this runner's work.
    void watch(JobRunner& runner, const QString& activity, std::function<void()> whenCancelled = {});

signals:
    /// From any runner that it watches.
    void aborted(const QString& reason);

private:
    struct Watched {
        JobRunner* runner;
        QString activity;
        std::function<void()> whenCancelled;
    };

    /// The first that is busy, if any.
    const Watched* foremost() const;
    void refresh();

    std::vector<Watched> watched_;
    QLabel* label_;
    QProgressBar* bar_;
    QTimer delay_;
};

} // namespace opscope
