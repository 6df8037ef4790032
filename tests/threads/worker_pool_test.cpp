#include "core/worker/pool.h"
#include "tests/runner/runner.h"

#include <QCoreApplication>
#include <QScopeGuard>
#include <QTemporaryDir>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <latch>
#include <set>
#include <thread>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace worker_pool_test {

using namespace opscope;
using namespace std::chrono_literals;

namespace {

using Kind = WorkerFault::Kind;

const WorkerProgram obedient{"obedient-worker", {}, {}};
constexpr WorkerLimits patient{.time = 600s};
constexpr int longWait = 60'000;

WorkerReply order(std::string_view what, const WorkerLimits& limits = patient) {
    return askWorker(obedient, {.subject = "it", .bytes = what, .limits = limits});
}

/// The worker that was used last gets the next request.
int nextWorker() {
    return std::stoi(order("pid").value());
}

const QTemporaryDir markerFolder;

/// Gives an order that is never done, and calls `meanwhile` once the worker is at it, until that says to
/// cancel.
WorkerReply hangAndWatch(const std::function<bool()>& meanwhile, const WorkerLimits& limits = patient) {
    std::stop_source source;
    const std::string marker = markerFolder.filePath(QString::number(getpid())).toStdString();
    std::filesystem::remove(marker);
    const auto watch = [&] {
        if (std::filesystem::exists(marker) && meanwhile())
            source.request_stop();
    };
    const std::string what = "hang" + marker;
    return askWorker(obedient, {.subject = "it", .bytes = what, .limits = limits, .whileWaiting = watch},
                     {source.get_token(), {}});
}

WorkerReply signalWhileBusy(int worker, int signal) {
    const auto send = [&] {
        ::kill(worker, signal);
        return false;
    };
    return hangAndWatch(send, {});
}

/// What follows the field's name in the status of a process; empty for one that is gone.
QString statusOf(int process, const std::string& field) {
    std::ifstream status("/proc/" + std::to_string(process) + "/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(field + ':'))
            return QString::fromStdString(line.substr(field.size() + 1)).trimmed();
    }
    return {};
}

bool isRunning(int process) {
    const QString state = statusOf(process, "State");
    return !state.isEmpty() && !state.startsWith('Z');
}

/// Runs `body` in a forked copy of this program, where it may change what it likes.
int startCopy(const std::function<bool()>& body) {
    const int copy = fork();
    if (copy != 0)
        return copy;
    try {
        _exit(body() ? 0 : 1);
    } catch (...) {
        _exit(1);
    }
}

bool succeeds(int copy) {
    int status = -1;
    return waitpid(copy, &status, 0) == copy && status == 0;
}

bool survivesEachFault() {
    return order("crash").error().kind == Kind::Crashed &&
           hangAndWatch([] { return true; }).error().kind == Kind::Cancelled && order("again") == "again";
}

} // namespace

class WorkerPoolTest : public QObject {
    Q_OBJECT

private slots:
    void oneWorkerGivesAnswersAndVerdicts() {
        const int worker = nextWorker();
        const std::string large(std::size_t{3} << 20U, 'q');
        QVERIFY(order(large) == large);
        QCOMPARE(order("").value(), "");
        QCOMPARE(order("print").value(), "print");
        QCOMPARE(askWorker(obedient, {.task = 7, .bytes = "task"}).value(), "7");
        QCOMPARE(order("throw").error().message, "thrown");
        const WorkerFault refusal = order("refuse").error();
        QCOMPARE(refusal.message, "refused");
        QVERIFY(refusal.kind == Kind::Invalid && refusal.asError().kind == Error::Kind::Failed);
        QCOMPARE(nextWorker(), worker);
    }

    void aCrashIsNoVerdictAndTheNextRequestWorks() {
        const WorkerFault crash = order("crash").error();
        QVERIFY(crash.message.starts_with("it crashed"));
        QVERIFY(crash.kind == Kind::Crashed && crash.asError().kind == Error::Kind::Unanswered);
        QCOMPARE(order("exit").error().message, "it crashed: last words");
        QCOMPARE(order("again").value(), "again");
    }

    void aHangEnds() {
        const int worker = nextWorker();
        const WorkerFault hang = order("hang", {.time = 1s}).error();
        QCOMPARE(hang.message, "it did not finish");
        QVERIFY(hang.kind == Kind::TimedOut);
        QCOMPARE(::kill(worker, 0), -1);
    }

    void suspendedTimeDoesNotCount() {
        nextWorker();
        int looks = 0;
        const auto standStill = [&] {
            if (++looks == 2)
                std::this_thread::sleep_for(1100ms);
            return looks == 4;
        };
        QVERIFY(hangAndWatch(standStill, {.time = 1s}).error().kind == Kind::Cancelled);
    }

    void cancellingKillsTheWorker() {
        const int worker = nextWorker();
        QVERIFY(hangAndWatch([] { return true; }).error().kind == Kind::Cancelled);
        QCOMPARE(::kill(worker, 0), -1);
    }

    void greedIsAnErrorOfOneRequest() {
        constexpr WorkerLimits frugal{.memory = 100U << 20U};
        QCOMPARE(order("modest", frugal).value(), "modest");
        QCOMPARE(order("litter").value(), "litter");
        const WorkerFault greed = order("devour", frugal).error();
        QCOMPARE(greed.message, "it ran out of memory");
        QVERIFY(greed.kind == Kind::OutOfMemory && greed.asError().kind == Error::Kind::Unanswered);
    }

    void anIdleWorkerGivesItsMemoryBack() {
        const int worker = nextWorker();
        QVERIFY(order("litter"));
        const auto kilobytes = [&](const char* field) {
            return statusOf(worker, field).section(' ', 0, 0).toInt();
        };
        QVERIFY(kilobytes("VmHWM") > 150'000);
        QVERIFY(QTest::qWaitFor([&] { return kilobytes("VmRSS") < 50'000; }, longWait));
    }

    void aKilledWorkerCostsARequestOnlyIfItWasBusy() {
        QCOMPARE(::kill(nextWorker(), SIGKILL), 0);
        const int worker = nextWorker();
        QVERIFY(signalWhileBusy(worker, SIGKILL).error().kind == Kind::Killed);
    }

    void aMissingWorkerSaysWhereItWasLookedFor() {
        const WorkerFault missing = askWorker({"absent-worker", {}, {}}, {}).error();
        QVERIFY(missing.kind == Kind::Unavailable);
        QVERIFY(QString::fromStdString(missing.message).contains(QCoreApplication::applicationDirPath()));

        qputenv("OPSCOPE_WORKER_DIR", "/no/such/folder");
        const auto restore = qScopeGuard([] { qunsetenv("OPSCOPE_WORKER_DIR"); });
        QVERIFY(
            QString::fromStdString(order("pid").error().message).contains("looked for in /no/such/folder."));
    }

    void aWorkerOfAnotherVersionIsRefused() {
        const std::string file = QCoreApplication::applicationDirPath().toStdString() + "/./obedient-worker";
        const WorkerFault other = askWorker({"obedient-worker", "of tomorrow", file}, {}).error();
        QVERIFY(other.kind == Kind::Unavailable);
        QVERIFY(other.message.starts_with("the worker " + file + " is of another version"));
        QVERIFY(askWorker({"mute", {}, "/bin/true"}, {}).error().kind == Kind::Unavailable);
    }

    void aFaultCostsNoOtherThreadItsRequest() {
        std::vector<std::future<bool>> threads;
        for (int thread = 0; thread < 8; ++thread) {
            threads.push_back(std::async(std::launch::async, [thread] {
                bool allRight = true;
                for (int round = 0; round < 20; ++round) {
                    const std::string own = std::to_string(100 * thread + round);
                    allRight = allRight && order(own) == own && (round != thread || survivesEachFault());
                }
                return allRight;
            }));
        }
        for (std::future<bool>& thread : threads)
            QVERIFY(thread.get());
    }

    void onlyAFewIdleWorkersAreKept() {
        constexpr std::size_t count = 2 * mostIdleWorkers;
        std::latch allHaveOne(count);
        std::vector<std::future<int>> threads;
        while (threads.size() < count) {
            threads.push_back(std::async(std::launch::async, [&] {
                std::once_flag once;
                const auto meet = [&] { std::call_once(once, [&] { allHaveOne.arrive_and_wait(); }); };
                return std::stoi(
                    askWorker(obedient, {.bytes = "pid", .limits = patient, .whileWaiting = meet}).value());
            }));
        }
        std::set<int> workers;
        for (std::future<int>& thread : threads)
            workers.insert(thread.get());
        QCOMPARE(workers.size(), count);
        QCOMPARE(static_cast<std::size_t>(std::ranges::count_if(workers, isRunning)), mostIdleWorkers);
    }

    void aWorkerOutlastsTheThreadThatStartedIt() {
        QVERIFY(succeeds(startCopy([] {
            int worker = 0;
            int thread = 0;
            std::thread([&] {
                worker = nextWorker();
                thread = gettid();
            }).join();
            while (!statusOf(thread, "State").isEmpty())
                std::this_thread::yield();
            return nextWorker() == worker;
        })));
    }

    void aBusyWorkerDiesWithItsKilledParent() {
        std::array<int, 2> ends{};
        QCOMPARE(pipe(ends.data()), 0);
        const int parent = startCopy([&] {
            const int own = nextWorker();
            return hangAndWatch([&] { return write(ends[1], &own, sizeof own) < 0; }).has_value();
        });
        int worker = 0;
        close(ends[1]);
        QVERIFY(read(ends[0], &worker, sizeof worker) > 0 && isRunning(worker));
        QCOMPARE(::kill(parent, SIGKILL), 0);
        QVERIFY(!succeeds(parent));
        close(ends[0]);
        QVERIFY(QTest::qWaitFor([&] { return !isRunning(worker); }, longWait));
    }

    void aForkedCopyLeavesTheWorkersOfItsOriginalAlone() {
        const int worker = nextWorker();
        QVERIFY(succeeds(startCopy([&] { return nextWorker() != worker && survivesEachFault(); })));
        QCOMPARE(nextWorker(), worker);
    }

    void aWorkerInheritsNoFilesOrSignalSettings() {
        QVERIFY(succeeds(startCopy([] {
            constexpr int leaked = 200;
            dup2(open("/dev/null", O_RDONLY), leaked);
            sigset_t all;
            sigfillset(&all);
            pthread_sigmask(SIG_SETMASK, &all, nullptr);
            std::signal(SIGTERM, SIG_IGN);
            const int worker = nextWorker();
            return !std::filesystem::exists("/proc/" + std::to_string(worker) + "/fd/" +
                                            std::to_string(leaked)) &&
                   signalWhileBusy(worker, SIGTERM).error().kind == Kind::Killed;
        })));
    }

    void controlCIsForTheParent() {
        const int worker = nextWorker();
        QCOMPARE(::kill(worker, SIGINT), 0);
        QCOMPARE(nextWorker(), worker);
    }

    void aWorkerThatIsGoneRaisesNoSigpipe() {
        QVERIFY(succeeds(startCopy([] {
            std::signal(SIGPIPE, SIG_DFL);
            const std::string large(std::size_t{3} << 20U, 'q');
            return askWorker({"mute", {}, "/bin/true"}, {.bytes = large}).error().kind == Kind::Unavailable;
        })));
    }

    void theProgramMayIgnoreItsChildren() {
        QVERIFY(succeeds(startCopy([] {
            std::signal(SIGCHLD, SIG_IGN);
            return survivesEachFault();
        })));
    }

    void theProgramMayWaitForAnyChild() {
        QVERIFY(succeeds(startCopy([] {
            std::thread([] {
                for (;; std::this_thread::sleep_for(1ms))
                    wait(nullptr);
            }).detach();
            return survivesEachFault();
        })));
    }

    void theProgramMayHaveClosedItsStandardStreams() {
        QVERIFY(succeeds(startCopy([] {
            constexpr std::array streams{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
            std::ranges::for_each(streams, close);
            return survivesEachFault() &&
                   std::ranges::all_of(streams, [](int file) { return close(file) != 0; });
        })));
    }
};

OPSCOPE_TEST(WorkerPoolTest, QCoreApplication)

} // namespace worker_pool_test

#include "worker_pool_test.moc"
