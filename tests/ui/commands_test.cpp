#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/window_driver.h"

#include <QClipboard>
#include <QHeaderView>
#include <QListWidget>
#include <QTabWidget>
#include <QTableView>
#include <QTreeView>

namespace commands_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QString firstOffer(WindowDriver& driver, const QString& typed) {
    driver.press(QKeySequence("Ctrl+Shift+P"));
    QTest::keyClicks(driver.find("paletteInput"), typed);
    const QListWidgetItem* item = driver.find<QListWidget>("paletteList")->currentItem();
    return item != nullptr ? item->text() : QString();
}

void pressInPalette(WindowDriver& driver, Qt::Key key) {
    QTest::keyClick(driver.find("paletteInput"), key);
    driver.settle();
    driver.activate();
}

QPoint centreOf(const QAbstractItemView& view, int row) {
    return view.visualRect(view.model()->index(row, 0)).center();
}

QString copied(WindowDriver& driver) {
    QApplication::clipboard()->clear();
    driver.press(QKeySequence::Copy);
    return QApplication::clipboard()->text();
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void thePaletteListsEveryCommand() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        firstOffer(driver, "");
        const auto* list = driver.find<QListWidget>("paletteList");
        for (const QAction* action : driver.window.findChildren<QAction*>()) {
            if (!action->statusTip().isEmpty())
                QVERIFY2(!list->findItems(action->text().remove('&'), Qt::MatchExactly).isEmpty(),
                         qPrintable(action->text()));
        }
    }

    void thePaletteRunsCommandsPatternsAndRecentFiles() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        QCOMPARE(firstOffer(driver, "right left"), "Left to Right");
        pressInPalette(driver, Qt::Key_Return);
        QVERIFY(!driver.scene().isTopDown());

        QCOMPARE(firstOffer(driver, "gelu"), "GELU");
        pressInPalette(driver, Qt::Key_Return);
        QCOMPARE(driver.document().match.answer()->count(), 12U);

        QCOMPARE(firstOffer(driver, "recent bert"), "bert.onnx");
        pressInPalette(driver, Qt::Key_Return);
        QCOMPARE(driver.window.tabs().count(), 2);

        QCOMPARE(firstOffer(driver, "no such words"), "");
        pressInPalette(driver, Qt::Key_Escape);
        QVERIFY(driver.all("palette").isEmpty());
    }

    void thePaletteRunsNothingThatIsNotEnabled() {
        WindowDriver driver;
        QCOMPARE(firstOffer(driver, "next problem"), "Next Problem");
        QTest::keyClick(driver.find("paletteInput"), Qt::Key_Return);
        QVERIFY(!driver.all("palette").isEmpty() && driver.all("problems").isEmpty());
    }

    void theEmptyCanvasTheOutlineAndResultsHaveMenus() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Relu(Add)");
        driver.chooseFromContextMenu({3, 3}, "Only Matches");
        QVERIFY(driver.document().view.settings().onlyMatches);

        auto* matches = driver.find<QTableView>("matchesView");
        WindowDriver::rightClick(matches->viewport(), centreOf(*matches, 1));
        WindowDriver::chooseFromMenu("Extract…");
        driver.settle();
        QVERIFY(driver.document().match.pick()->number == 1);
        QVERIFY(driver.label("extractSummary").startsWith("2 nodes"));

        driver.window.docks().bringUp("outlineDock");
        driver.settle();
        auto* outline = driver.find<QTreeView>("outline");
        const QModelIndex first = driver.document().graph.indexOf(NodeId(0));
        outline->scrollTo(first);
        WindowDriver::rightClick(outline->viewport(), outline->visualRect(first).center());
        WindowDriver::chooseFromMenu("Start at Any Conv");
        QCOMPARE(driver.document().query.text(), "from Conv");
    }

    void aMenuDoesNotOutliveItsRevision() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        WindowDriver::rightClick(&driver.canvas(), driver.pointAt(NodeId(0)));
        QVERIFY(QApplication::activePopupWidget() != nullptr);
        driver.document().revisions.reload();
        driver.settle();
        QVERIFY(QApplication::activePopupWidget() == nullptr);
    }

    void whatIsSelectedIsCopied() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "find Gemm($features, ...)");
        driver.canvas().setFocus();
        driver.document().selection.chooseAll({NodeId(2), NodeId(0)}, false);
        QCOMPARE(copied(driver), "/conv1/Conv\n/relu/Relu");
        driver.document().selection.choose(driver.model().nodes[0].outputs[0]);
        QCOMPARE(copied(driver), "/conv1/Conv_output_0");

        auto* matches = driver.find<QTableView>("matchesView");
        QTest::mouseClick(matches->viewport(), Qt::LeftButton, {}, centreOf(*matches, 0));
        QCOMPARE(copied(driver), "1\t/fc/Gemm\t/Flatten_output_0");

        driver.trigger("edit-text");
        driver.find<QPlainTextEdit>("queryEditor")->selectAll();
        QCOMPARE(copied(driver), "find Gemm($features, ...)");
    }

    void aFieldBecomesAColumnAndFollowsTheSizes() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "from Softmax | MatMul through none");
        auto* table = driver.find<QTableView>("opsetView");
        WindowDriver::rightClick(table->horizontalHeader()->viewport(), {10, 5});
        WindowDriver::chooseFromMenu("cost.multiply_adds");
        driver.settle();
        const auto cost = [&] { return table->model()->index(0, 3).data().toString(); };
        QCOMPARE(cost(), "unknown");

        driver.document().query.edit("from MatMul and cost.multiply_adds > 0 through none");
        driver.settle();
        QVERIFY(!driver.document().match.hasMatches());
        for (const std::string& dimension : driver.model().inference->freeSizes)
            driver.document().revisions.setSize(dimension, 8);
        driver.settle();
        QCOMPARE(std::ssize(driver.document().match.answer()->nodes()), countOf(driver.model(), "MatMul"));
        QVERIFY2(cost().front().isDigit(), qPrintable(cost()));
    }
};

OPSCOPE_TEST(CommandsTest, QApplication)

} // namespace commands_test

#include "commands_test.moc"
