#include "tests/runner/runner.h"
#include "ui/jobs/job_runner.h"

#include <QSignalSpy>

#include <array>
#include <latch>
#include <numeric>
#include <random>

namespace job_runner_test {

using namespace opscope;

// Threads meet at the standard library's latches, because the thread sanitizer cannot see Qt's locks. They
// are static because count_down may still touch one after its waiter has gone on.
class JobRunnerTest : public QObject {
    Q_OBJECT

private slots:
    void theNewestRequestWins() {
        JobRunner runner;
        static std::latch gate(1);
        static std::latch firstIsDone(1);
        QStringList delivered;
        bool firstWasStopped = false;
        runner.start([&](const Job& job) {
            gate.wait();
            firstWasStopped = job.control.stopped();
            job.post([&] { delivered << "first"; });
            firstIsDone.count_down();
        });
        runner.start([&](const Job& job) { job.post([&] { delivered << "second"; }); });
        QVERIFY(runner.busy());
        gate.count_down();
        firstIsDone.wait();
        QTRY_VERIFY(!runner.busy());
        QCOMPARE(delivered, QStringList{"second"});
        QVERIFY(firstWasStopped);
    }

    void workMayOutliveItsRunner() {
        static std::latch gate(1);
        static std::latch isDone(1);
        bool delivered = false;
        JobRunner().start([&](const Job& job) {
            gate.wait();
            job.post([&] { delivered = true; });
            isDone.count_down();
        });
        gate.count_down();
        isDone.wait();
        QCoreApplication::processEvents();
        QVERIFY(!delivered);
    }

    void anExceptionIsReported() {
        JobRunner runner;
        const QSignalSpy aborted(&runner, &JobRunner::aborted);
        runner.start([](const Job&) { throw std::length_error("too much"); });
        QTRY_VERIFY(!runner.busy());
        QCOMPARE(aborted.value(0).value(0).toString(), "too much");
    }

    void nothingStaleArrivesInAnyOrderOfEvents() {
        struct Lane {
            std::unique_ptr<JobRunner> runner = std::make_unique<JobRunner>();
            int wanted = -1;
            int received = -1;
        };
        std::array<Lane, 4> lanes;
        int stale = 0;
        const auto start = [&](Lane& lane, int request) {
            lane.wanted = request;
            lane.runner->start([&lane, &stale, parts = std::vector<int>(200, request)](const Job& job) {
                job.control.report("Adding up", 0.5);
                job.post([&lane, &stale, mean = std::reduce(parts.begin(), parts.end()) / 200] {
                    stale += mean != lane.wanted ? 1 : 0;
                    lane.received = mean;
                });
            });
        };
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
        constexpr int rounds = 5000;
        for (int round = 0; round < rounds; ++round) {
            Lane& lane = lanes.at(random() % lanes.size());
            switch (random() % 6) {
            case 0:
                lane.runner->cancel();
                lane.wanted = -1;
                break;
            case 1: lane = {}; break;
            case 2: QCoreApplication::processEvents(); break;
            default: start(lane, round);
            }
        }
        for (Lane& lane : lanes)
            start(lane, rounds);
        QTRY_VERIFY_WITH_TIMEOUT(
            std::ranges::none_of(lanes, [](const Lane& lane) { return lane.runner->busy(); }), 60'000);
        QCOMPARE(std::ranges::count(lanes, rounds, &Lane::received), 4);
        QCOMPARE(stale, 0);
    }
};

OPSCOPE_TEST(JobRunnerTest, QCoreApplication)

} // namespace job_runner_test

#include "job_runner_test.moc"
