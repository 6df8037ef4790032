#pragma once

#include "core/base/control.h"

#include <QObject>

#include <memory>

namespace opscope {

/// What a piece of work sees of its runner.
struct Job {
    Control control;
    /// Runs a function on the runner's thread, unless by then the job is cancelled or replaced, or the runner
    /// gone.
    std::function<void(std::function<void()>)> post;
};

/// Keeps one kind of work off the UI thread. The newest request wins: it stops the one before, whose results
/// are dropped. Nothing here waits, so work must own, or share, all that it reads.
class JobRunner : public QObject {
    Q_OBJECT

public:
    explicit JobRunner(QObject* parent = nullptr);
    ~JobRunner() override;

    void start(std::function<void(const Job&)> work);
    void cancel();
    bool busy() const { return busy_; }

signals:
    void busyChanged();
    void progressed(const QString& stage, double fraction);
    /// The work threw, as when memory runs out.
    void aborted(const QString& reason);

protected:
    void customEvent(QEvent* event) override;

private:
    struct Mailbox;

    void setBusy(bool busy);

    std::shared_ptr<Mailbox> mailbox_;
    std::stop_source current_;
    bool busy_ = false;
};

} // namespace opscope
