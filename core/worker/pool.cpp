#include "core/worker/pool.h"

#include "core/platform/host.h"
#include "core/worker/worker.h"
#include "core/worker/worker_files.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

namespace opscope {
namespace {

/// The workers that wait for a request.
class IdleWorkers {
public:
    /// Workers that were looked for in the same places are alike.
    using Key = std::vector<std::filesystem::path>;

    /// It is never destroyed, since other threads may still ask while the program ends.
    static IdleWorkers& instance() {
        static IdleWorkers& idle = *new IdleWorkers();
        return idle;
    }

    std::optional<Worker> take(const Key& key) {
        const std::scoped_lock lock(mutex_);
        std::vector<Worker>& alike = workers_[key];
        if (alike.empty())
            return std::nullopt;
        Worker worker = std::move(alike.back());
        alike.pop_back();
        return worker;
    }

    void offer(const Key& key, Worker worker) {
        const std::scoped_lock lock(mutex_);
        if (std::vector<Worker>& alike = workers_[key]; alike.size() < mostIdleWorkers)
            alike.push_back(std::move(worker));
    }

    void ensureOne(const WorkerProgram& program) {
        const std::scoped_lock lock(mutex_);
        std::vector<Worker>& alike = workers_[placesOf(program)];
        if (!alike.empty())
            return;
        if (Result<Worker> worker = Worker::start(program))
            alike.push_back(std::move(*worker));
    }

private:
    IdleWorkers() {
        // The system would kill them too, but would leave them for another process to wait for.
        std::atexit([] { instance().dismissAll(); });
        host::aroundFork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                         [] { instance().disownAllAndUnlock(); });
    }

    void dismissAll() {
        const std::scoped_lock lock(mutex_);
        workers_.clear();
    }

    void disownAllAndUnlock() {
        for (auto& entry : workers_)
            std::ranges::for_each(entry.second, &Worker::disown);
        workers_.clear();
        mutex_.unlock();
    }

    std::mutex mutex_;
    std::map<Key, std::vector<Worker>> workers_;
};

} // namespace

WorkerReply askWorker(const WorkerProgram& program, const WorkerRequest& request, const Control& control) {
    if (control.stopped())
        return tl::unexpected(WorkerFault{WorkerFault::Kind::Cancelled, {}});
    IdleWorkers& idle = IdleWorkers::instance();
    const IdleWorkers::Key key = placesOf(program);
    for (;;) {
        std::optional<Worker> kept = idle.take(key);
        Result<Worker> worker = kept ? std::move(*kept) : Worker::start(program);
        if (!worker)
            return tl::unexpected(WorkerFault{WorkerFault::Kind::Unavailable, worker.error().message});
        WorkerReply reply = worker->ask(request, control);
        // It may have been killed while it was idle.
        if (kept && worker->missedRequest())
            continue;
        if (reply || reply.error().kind == WorkerFault::Kind::Invalid)
            idle.offer(key, std::move(*worker));
        return reply;
    }
}

void startWorkerEarly(const WorkerProgram& program) {
    IdleWorkers::instance().ensureOne(program);
}

} // namespace opscope
