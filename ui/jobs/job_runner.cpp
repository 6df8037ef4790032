#include "ui/jobs/job_runner.h"

#include <QElapsedTimer>
#include <QThreadPool>

#include <mutex>

namespace opscope {

/// Outlives the runner, so that work which ends late has somewhere to find that it is gone.
struct JobRunner::Mailbox {
    std::mutex mutex;
    JobRunner* runner = nullptr;
};

JobRunner::JobRunner(QObject* parent) : QObject(parent), mailbox_(std::make_shared<Mailbox>()) {
    mailbox_->runner = this;
    // A query must not queue behind a load and a layout, however few the cores.
    constexpr int fewestThreads = 12;
    QThreadPool& pool = *QThreadPool::globalInstance();
    pool.setMaxThreadCount(std::max(pool.maxThreadCount(), fewestThreads));
}

JobRunner::~JobRunner() {
    current_.request_stop();
    const std::scoped_lock lock(mailbox_->mutex);
    mailbox_->runner = nullptr;
}

void JobRunner::start(std::function<void(const Job&)> work) {
    current_.request_stop();
    current_ = {};

    Job job;
    job.control.stop = current_.get_token();
    job.post = [mailbox = mailbox_, stop = job.control.stop](std::function<void()> function) {
        const std::scoped_lock lock(mailbox->mutex);
        const auto unlessStale = [stop, function = std::move(function)] {
            if (!stop.stop_requested())
                function();
        };
        if (mailbox->runner != nullptr)
            QMetaObject::invokeMethod(mailbox->runner, unlessStale, Qt::QueuedConnection);
    };
    job.control.progress = [this, post = job.post, sinceLast = QElapsedTimer()](std::string_view stage,
                                                                                double fraction) mutable {
        constexpr int millisecondsBetween = 40;
        if (sinceLast.isValid() && !sinceLast.hasExpired(millisecondsBetween))
            return;
        sinceLast.start();
        post([this, text = QString::fromUtf8(QByteArrayView(stage)), fraction] {
            emit progressed(text, fraction);
        });
    };
    QThreadPool::globalInstance()->start([this, job = std::move(job), work = std::move(work)] {
        try {
            work(job);
        } catch (const std::exception& error) {
            job.post([this, reason = QString::fromUtf8(error.what())] { emit aborted(reason); });
        }
        job.post([this] { setBusy(false); });
    });
    setBusy(true);
}

void JobRunner::cancel() {
    current_.request_stop();
    setBusy(false);
}

void JobRunner::setBusy(bool busy) {
    if (std::exchange(busy_, busy) != busy)
        emit busyChanged();
}

} // namespace opscope
