#pragma once

#include "ui/jobs/job_runner.h"

#include <QPointer>

#include <vector>

namespace opscope {

/// The background work of one document, as the status bar shows it. Whoever owns a runner adds it here.
class Activities : public QObject {
    Q_OBJECT

public:
    /// `title` is a participle: "Matching". `whenCancelled` runs if the user cancels this runner's work.
    void watch(JobRunner& runner, const QString& title, std::function<void()> whenCancelled = {});
    /// For work that writes a file. It is shown before the rest, and its document does not close under it.
    void watchWriter(JobRunner& runner, const QString& title);

    bool isBusy() const { return foremost() != nullptr; }
    bool isWriting() const { return isBusy() && foremost()->writesFile; }
    /// These two are about the first runner that is busy.
    QString title() const { return isBusy() ? foremost()->title : QString(); }
    void cancel();

signals:
    void changed();
    void progressed(const QString& stage, double fraction);
    void aborted(const QString& reason);

private:
    struct Activity {
        QPointer<JobRunner> runner;
        QString title;
        std::function<void()> whenCancelled;
        bool writesFile = false;
    };

    void add(Activity activity);
    const Activity* foremost() const;

    std::vector<Activity> activities_;
};

} // namespace opscope
