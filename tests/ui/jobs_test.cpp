#include "core/layout/layout_engine.h"
#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/fake_worker.h"

#include <csignal>
#include <future>

namespace jobs_test {

using namespace opscope;
using namespace opscope::testing;
using namespace std::chrono_literals;

namespace {

Sketch twoBoxes() {
    return {.boxes = {{{60, 30}}, {{60, 30}}}, .links = {{0, 1}}};
}

} // namespace

class JobsTest : public QObject {
    Q_OBJECT

private slots:
    void aWorkerThatFailsIsAnError() {
        const auto messageOf = [](const std::filesystem::path& worker) {
            return LayoutEngine({worker}).layOut(twoBoxes()).error().message;
        };
        QVERIFY(mentions(messageOf(fakeWorker("dies", "echo 'out of memory' >&2; kill -9 $$")),
                         "stopped unexpectedly: out of memory"));
        QVERIFY(mentions(messageOf(fakeWorker("babbles", "echo hello; exec sleep 600")), "cannot be read"));
        QVERIFY(mentions(messageOf(scratchFile("absent")), "could not be started"));
    }

    void cancellingKillsTheWorker() {
        LayoutEngine engine(
            {fakeWorker("hangs", "head -c 1 >&2; echo $$ > \"$notes\"; exec sleep 600"), 600s});
        std::stop_source source;
        auto result = std::async(std::launch::async,
                                 [&] { return engine.layOut(twoBoxes(), {source.get_token(), {}}); });
        const bool started =
            QTest::qWaitFor([] { return readFile(scratchFile("hangs.notes")).ends_with('\n'); }, 60'000);
        source.request_stop();
        QVERIFY(started);
        QVERIFY(result.get().error().kind == Error::Kind::Cancelled);
        QCOMPARE(::kill(std::stoi(readFile(scratchFile("hangs.notes"))), 0), -1);
    }

    void aWorkerThatHangsIsAnError() {
        QVERIFY(mentions(
            LayoutEngine({fakeWorker("stuck", "exec sleep 600"), 50ms}).layOut(twoBoxes()).error().message,
            "does not finish"));
    }

    void answersAreRemembered() {
        LayoutEngine engine({fakeWorker("counts", "echo started >> \"$notes\"; exec \"$real\"")});
        QVERIFY(engine.layOut(twoBoxes()) && engine.layOut(twoBoxes()));
        QCOMPARE(readFile(scratchFile("counts.notes")), "started\n");
    }
};

OPSCOPE_TEST(JobsTest, QCoreApplication)

} // namespace jobs_test

#include "jobs_test.moc"
