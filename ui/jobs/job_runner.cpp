#include "ui/jobs/job_runner.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QThreadPool>

#include <atomic>
#include <deque>
#include <mutex>

// The thread sanitizer cannot see Qt's locks. So work and results change threads behind the standard
// library's, and Qt only wakes the other side.
namespace opscope {
namespace {

class Task final : public QRunnable {
public:
    explicit Task(std::function<void()> work) : work_(std::move(work)) { isWhole_ = true; }

    void run() override {
        if (isWhole_)
            work_();
    }

private:
    std::function<void()> work_;
    std::atomic_bool isWhole_;
};

} // namespace

/// Outlives the runner, so that work which ends late has somewhere to find that it is gone.
struct JobRunner::Mailbox {
    std::mutex mutex;
    JobRunner* runner = nullptr;
    /// The runner gets one event for each.
    std::deque<std::function<void()>> posted;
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
    std::deque<std::function<void()>> dropped;
    const std::scoped_lock lock(mailbox_->mutex);
    mailbox_->runner = nullptr;
    dropped.swap(mailbox_->posted);
}

void JobRunner::customEvent(QEvent* /*event*/) {
    std::unique_lock lock(mailbox_->mutex);
    const std::function<void()> next = std::move(mailbox_->posted.front());
    mailbox_->posted.pop_front();
    lock.unlock();
    next();
}

void JobRunner::start(std::function<void(const Job&)> work) {
    current_.request_stop();
    current_ = {};

    Job job;
    job.control.stop = current_.get_token();
    job.post = [mailbox = mailbox_, stop = job.control.stop](std::function<void()> function) {
        const std::scoped_lock lock(mailbox->mutex);
        if (mailbox->runner == nullptr)
            return;
        mailbox->posted.emplace_back([stop, function = std::move(function)] {
            if (!stop.stop_requested())
                function();
        });
        QCoreApplication::postEvent(mailbox->runner, new QEvent(QEvent::User));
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
    QThreadPool::globalInstance()->start(new Task([this, job = std::move(job), work = std::move(work)] {
        try {
            work(job);
        } catch (const std::exception& error) {
            job.post([this, reason = QString::fromUtf8(error.what())] { emit aborted(reason); });
        }
        job.post([this] { setBusy(false); });
    }));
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
