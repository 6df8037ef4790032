#include "tests/runner/runner.h"
#include "tests/ui/window_driver.h"

#include <QAbstractButton>

namespace compass_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* lastBlocks = "from Conv and name =~ 'layer4' through BatchNormalization to Add";

bool isInView(WindowDriver& driver, const Item& item) {
    return driver.camera().visibleArea().contains(driver.scene().cardRect(driver.scene().boxOf(item)));
}

NodeId firstMatched(const WindowDriver& driver) {
    return driver.document().match.answer()->nodes().front();
}

int countOn(WindowDriver& driver, const char* arrow) {
    const QList<QAbstractButton*> shown = driver.all<QAbstractButton>(arrow);
    return shown.isEmpty() ? 0 : shown.front()->text().toInt();
}

} // namespace

class CompassTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void theViewGoesToTheFirstMatchIfNoneShows() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        const QRectF home = driver.camera().visibleArea();
        driver.trigger("edit-text");
        driver.type("find Conv");
        QCOMPARE(driver.camera().visibleArea(), home);

        driver.press(QKeySequence::SelectAll);
        driver.type(lastBlocks);
        QVERIFY(isInView(driver, firstMatched(driver)) && !isInView(driver, NodeId(0)));
        QVERIFY(!driver.document().match.pick());
    }

    void theUsersOwnMoveWins() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        driver.document().query.edit(lastBlocks);
        QTest::keyClick(&driver.canvas(), Qt::Key_Down);
        const QRectF moved = driver.camera().visibleArea();
        driver.settle();
        QCOMPARE(driver.camera().visibleArea(), moved);
        QCOMPARE(countOn(driver, "arrowDown"), std::ssize(driver.document().match.answer()->nodes()));
    }

    void aReloadAndAStepThroughKeepTheirPlace() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), lastBlocks);
        QVERIFY(isInView(driver, firstMatched(driver)));
        QTest::keyClick(&driver.canvas(), Qt::Key_Home);
        driver.document().query.edit("find Gemm");
        driver.document().revisions.reload();
        driver.settle();
        QVERIFY(isInView(driver, NodeId(0)));
        QCOMPARE(countOn(driver, "arrowDown"), 1);

        driver.document().trace.open();
        driver.document().query.edit("from name == '/conv1/Conv' to Gemm length <= 3");
        driver.settle();
        driver.document().query.edit("find Flatten");
        driver.settle();
        const TraceStep& step = driver.document().trace.trace()->steps().front();
        QVERIFY(isInView(driver, step.node ? step.node : step.from));
        QCOMPARE(countOn(driver, "arrowDown") + countOn(driver, "arrowUp"), 0);
    }

    void arrowsCountAndLeadToTheNearest() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "find MaxPool | GlobalAveragePool | Gemm");
        const std::vector<Match> matches = driver.document().match.answer()->matches()->list;
        QCOMPARE(countOn(driver, "arrowUp"), 0);
        QCOMPARE(countOn(driver, "arrowDown"), 2);
        driver.click(driver.find("arrowDown"));
        QVERIFY(isInView(driver, matches[1].root));
        QCOMPARE(countOn(driver, "arrowUp"), 1);
        driver.click(driver.find("arrowUp"));
        QVERIFY(isInView(driver, matches[0].root));
    }

    void aClosedGroupStaysClosedAndCountsItsMatches() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        const ScenePtr folded = driver.document().view.scene();
        driver.document().query.edit("find MatMul[name =~ 'layer.11']");
        driver.settle();
        QVERIFY(driver.document().view.scene() == folded && isInView(driver, firstMatched(driver)));
        QTest::keyClick(&driver.canvas(), Qt::Key_Home);
        QCOMPARE(countOn(driver, "arrowDown"), static_cast<int>(driver.document().match.answer()->count()));
    }

    void theMinimapGivesWayToAMatch() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "find MaxPool");
        Navigator& navigator = driver.document().navigator;
        navigator.zoomAt({}, 0.4);
        const QRectF box = driver.scene().cardRect(driver.scene().boxOf(firstMatched(driver)));
        const QWidget* minimap = driver.find("minimap");
        navigator.pan(minimap->geometry().center() - driver.camera().toScreen(box.center()));
        const auto coversIt = [&] {
            return driver.camera().transform().mapRect(box).intersects(minimap->geometry());
        };
        QVERIFY(minimap->isVisible() && !coversIt());
        QCOMPARE(countOn(driver, "arrowDown"), 0);
        navigator.pan(minimap->geometry().center() - driver.camera().toScreen(box.center()));
        QVERIFY(minimap->isVisible() && !coversIt());
    }

    void aMatchIsFramedWithItsValues() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "find Add(BatchNormalization, $skip:Relu)");
        for (int step = 0; step < 3; ++step) {
            driver.press(Qt::Key_F3);
            const Match& match =
                driver.document().match.answer()->matches()->list[static_cast<std::size_t>(step)];
            QVERIFY(isInView(driver, match.root));
            QVERIFY(isInView(driver, match.bindings.front()));
        }
    }
};

OPSCOPE_TEST(CompassTest, QApplication)

} // namespace compass_test

#include "compass_test.moc"
