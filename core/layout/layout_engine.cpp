#include "core/layout/layout_engine.h"

#include "core/layout/placer.h"
#include "core/worker/pool.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <sstream>
#include <thread>

namespace opscope {
namespace {

WorkerProgram layoutWorker(const LayoutEngine::Settings& settings) {
    return {layoutWorkerName, {}, settings.worker};
}

} // namespace

/// The requests that are solved together. A thread for each core arranges one after the other, and
/// the calling thread delivers the replies.
class LayoutEngine::Batch {
public:
    using Deliver = std::function<void(std::size_t, const DotReply&)>;

    Batch(LayoutEngine& engine, const Deliver& deliver) : engine_(engine), deliver_(deliver) {}
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() { end_.request_stop(); }

    Result<void> solve(std::span<const DotRequest* const> requests, const Control& control) {
        deliverKnownAndQueueOthers(requests);
        const std::stop_callback onStop(control.stop, [this] { end_.request_stop(); });
        const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
        while (threads_.size() < std::min(tasks_.size(), cores))
            threads_.emplace_back([this] { work(); });

        for (std::size_t left = tasks_.size(); left > 0; --left) {
            const Task* task = awaitSolved();
            if (task == nullptr || control.stopped())
                return cancelled();
            if (!task->reply)
                return errorOf(task->reply);
            engine_.remember(task->line, *task->reply);
            for (const std::size_t index : task->indices)
                deliver_(index, *task->reply);
        }
        return {};
    }

private:
    struct Task {
        DotRequest request;
        std::string line;
        /// Of the equal requests that it answers.
        std::vector<std::size_t> indices;
        Result<DotReply> reply;
    };

    void deliverKnownAndQueueOthers(std::span<const DotRequest* const> requests) {
        std::unordered_map<std::string_view, Task*> taskByLine;
        for (std::size_t index = 0; index < requests.size(); ++index) {
            std::string line = encode(*requests[index]);
            if (const auto twin = taskByLine.find(line); twin != taskByLine.end()) {
                twin->second->indices.push_back(index);
            } else if (const auto known =
                           requests[index]->edges.empty() ? DotReply{0} : engine_.remembered(line)) {
                deliver_(index, *known);
            } else {
                Task& task = tasks_.emplace_back(Task{*requests[index], std::move(line), {index}});
                taskByLine.emplace(task.line, &task);
            }
        }
    }

    /// Null once the batch is cancelled.
    const Task* awaitSolved() {
        std::unique_lock lock(mutex_);
        if (!hasSolved_.wait(lock, end_.get_token(), [&] { return !solved_.empty(); }))
            return nullptr;
        const Task* task = solved_.front();
        solved_.pop_front();
        return task;
    }

    void work() {
        for (std::size_t next = taken_++; next < tasks_.size() && !end_.stop_requested(); next = taken_++) {
            Task& task = tasks_[next];
            task.reply = arrange(task);
            const std::scoped_lock lock(mutex_);
            solved_.push_back(&task);
            hasSolved_.notify_one();
        }
    }

    Result<DotReply> arrange(const Task& task) const {
        if (!suitsDot(task.request))
            return placeWithoutDot(task.request);
        constexpr std::uint64_t memory = std::uint64_t{8} << 30U;
        const WorkerReply reply = askWorker(layoutWorker(engine_.settings_),
                                            {.subject = "the layout worker",
                                             .bytes = task.line,
                                             .limits = {engine_.settings_.patience, memory}},
                                            {end_.get_token(), {}});
        if (!reply && reply.error().kind == WorkerFault::Kind::TimedOut)
            return failure("Graphviz does not finish with this graph; fold it, or show only a part of it");
        if (!reply)
            return failure(reply.error().message);
        std::istringstream line(*reply);
        if (std::optional<DotReply> centres = readReply(line, task.request.widths.size()))
            return std::move(*centres);
        return failure("the layout worker gave an answer that cannot be read");
    }

    LayoutEngine& engine_;
    const Deliver& deliver_;
    std::deque<Task> tasks_;
    std::atomic<std::size_t> taken_ = 0;
    std::stop_source end_;

    std::mutex mutex_;
    std::condition_variable_any hasSolved_;
    std::deque<const Task*> solved_;
    /// Last, so that they are joined while the rest still stands.
    std::vector<std::jthread> threads_;
};

LayoutEngine::LayoutEngine() : LayoutEngine(Settings()) {}

LayoutEngine::LayoutEngine(Settings settings) : settings_(std::move(settings)) {
    startWorkerEarly(layoutWorker(settings_));
}

Result<Geometry> LayoutEngine::layOut(const Sketch& sketch, const Control& control,
                                      const std::function<void(Geometry)>& preview) {
    const DotSolver solve = [&](std::span<const DotRequest* const> requests, const Batch::Deliver& deliver) {
        return Batch(*this, deliver).solve(requests, control);
    };
    return opscope::layOut(sketch, solve, control, preview);
}

std::optional<DotReply> LayoutEngine::remembered(const std::string& request) {
    const std::scoped_lock lock(mutex_);
    const auto found = cache_.find(request);
    return found == cache_.end() ? std::nullopt : std::optional(found->second);
}

void LayoutEngine::remember(const std::string& request, const DotReply& reply) {
    constexpr std::size_t mostBytes = 16U << 20U;
    const std::scoped_lock lock(mutex_);
    if (cachedBytes_ > mostBytes) {
        cache_.clear();
        cachedBytes_ = 0;
    }
    cachedBytes_ += request.size() + reply.size() * sizeof(double);
    cache_.emplace(request, reply);
}

} // namespace opscope
