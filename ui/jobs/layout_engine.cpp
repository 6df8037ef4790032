#include "ui/jobs/layout_engine.h"

#include "core/base/text.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QProcess>
#include <QThread>
#include <QTimer>

#include <deque>
#include <list>
#include <sstream>

namespace opscope {

/// The workers of one layout. It runs an event loop on the calling thread.
class LayoutEngine::Crew {
public:
    using Deliver = std::function<void(std::size_t, const DotReply&)>;

    Crew(LayoutEngine& engine, const Control& control) : engine_(engine), control_(control) {}
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;

    Result<void> solve(std::span<const DotRequest* const> requests, const Deliver& deliver) {
        deliver_ = &deliver;
        std::unordered_map<std::string_view, Task*> taskByLine;
        std::deque<Task> tasks;
        for (std::size_t index = 0; index < requests.size(); ++index) {
            std::string line = encode(*requests[index]);
            if (const auto twin = taskByLine.find(line); twin != taskByLine.end()) {
                twin->second->indices.push_back(index);
            } else if (const auto known =
                           requests[index]->edges.empty() ? DotReply{0} : engine_.remembered(line)) {
                deliver(index, *known);
            } else {
                queue_.push_back(&tasks.emplace_back(Task{*requests[index], std::move(line), {index}}));
                taskByLine.emplace(tasks.back().line, &tasks.back());
            }
        }
        unsolved_ = tasks.size();
        if (unsolved_ == 0)
            return {};

        const std::stop_callback onStop(control_.stop, [this] {
            QMetaObject::invokeMethod(&loop_, [this] { loop_.quit(); }, Qt::QueuedConnection);
        });
        while (workers_.size() <
               std::min<std::size_t>(tasks.size(), std::max(QThread::idealThreadCount(), 1)))
            hire();
        for (Worker& worker : workers_)
            giveNextTask(worker);
        if (!failure_)
            loop_.exec();
        if (control_.stopped())
            return cancelled();
        if (failure_ || unsolved_ > 0)
            return failure(failure_.value_or("the layout was interrupted"));
        return {};
    }

    std::size_t hurriedSlices = 0;

private:
    struct Task {
        DotRequest request;
        std::string line;
        /// Of the equal requests that it answers.
        std::vector<std::size_t> indices;
    };

    struct Worker {
        Worker() = default;
        Worker(const Worker&) = delete;
        Worker& operator=(const Worker&) = delete;
        ~Worker() { stop(); }

        void stop() {
            const QSignalBlocker quiet(process);
            process.kill();
            process.waitForFinished();
        }

        QProcess process;
        QTimer deadline;
        Task* task = nullptr;
    };

    void hire() {
        Worker& worker = workers_.emplace_back();
        worker.deadline.setSingleShot(true);
        QObject::connect(&worker.deadline, &QTimer::timeout, &loop_, [this, &worker] { hurry(worker); });
        QObject::connect(&worker.process, &QProcess::readyReadStandardOutput, &loop_,
                         [this, &worker] { takeReply(worker); });
        QObject::connect(&worker.process, &QProcess::finished, &loop_, [this, &worker] {
            const std::string said = worker.process.readAllStandardError().right(300).toStdString();
            fail("the layout worker stopped unexpectedly" +
                 (said.empty() ? "" : ": " + printable(trimmed(said))));
        });
        QObject::connect(
            &worker.process, &QProcess::errorOccurred, &loop_, [this](QProcess::ProcessError error) {
                if (error == QProcess::FailedToStart)
                    fail("the layout worker " + printable(engine_.settings_.worker.toStdString()) +
                         " could not be started");
            });
        worker.process.start(engine_.settings_.worker, {});
    }

    void fail(const std::string& message) {
        failure_ = failure_.value_or(message);
        loop_.quit();
    }

    void giveNextTask(Worker& worker) {
        if (queue_.empty() || failure_)
            return;
        worker.task = queue_.front();
        queue_.pop_front();
        worker.process.write(worker.task->line.data(), std::ssize(worker.task->line));
        worker.deadline.start(engine_.settings_.patience);
    }

    void takeReply(Worker& worker) {
        if (worker.task == nullptr || !worker.process.canReadLine())
            return;
        const Task& task = *std::exchange(worker.task, nullptr);
        worker.deadline.stop();
        std::istringstream line(worker.process.readLine().toStdString());
        const std::optional<DotReply> reply = readReply(line, task.request.widths.size());
        if (!reply) {
            fail("the layout worker gave an answer that cannot be read");
            return;
        }
        giveNextTask(worker);
        engine_.remember(task.line, *reply);
        for (const std::size_t index : task.indices)
            (*deliver_)(index, *reply);
        if (--unsolved_ == 0)
            loop_.quit();
    }

    void hurry(Worker& worker) {
        Task& task = *std::exchange(worker.task, nullptr);
        if (task.request.effort == DotRequest::Effort::Least) {
            fail("Graphviz does not finish with this graph; fold it, or show only a part of it");
            return;
        }
        worker.stop();
        worker.process.start(engine_.settings_.worker, {});
        task.request.effort = DotRequest::Effort::Least;
        task.line = encode(task.request);
        hurriedSlices += task.indices.size();
        queue_.push_front(&task);
        giveNextTask(worker);
    }

    LayoutEngine& engine_;
    const Control& control_;
    QEventLoop loop_;
    std::list<Worker> workers_;
    std::deque<Task*> queue_;
    std::size_t unsolved_ = 0;
    const Deliver* deliver_ = nullptr;
    std::optional<std::string> failure_;
};

LayoutEngine::LayoutEngine() : LayoutEngine(Settings()) {}

LayoutEngine::LayoutEngine(Settings settings) : settings_(std::move(settings)) {
    if (settings_.worker.isEmpty())
        settings_.worker = QCoreApplication::applicationDirPath() + "/opscope-layout";
}

Result<LayoutEngine::Outcome> LayoutEngine::layOut(const Sketch& sketch, const Control& control,
                                                   const std::function<void(Geometry)>& preview) {
    Crew crew(*this, control);
    const DotSolver solve = [&](std::span<const DotRequest* const> requests, const Crew::Deliver& deliver) {
        return crew.solve(requests, deliver);
    };
    return opscope::layOut(sketch, solve, control, preview).map([&](Geometry geometry) {
        return Outcome{std::move(geometry), crew.hurriedSlices};
    });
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

std::string hurriedNotice(std::size_t hurriedSlices) {
    return "Graphviz took too long for " + counted(hurriedSlices, "part") +
           " of the graph, so cheaper settings were used there and more edges may cross";
}

} // namespace opscope
