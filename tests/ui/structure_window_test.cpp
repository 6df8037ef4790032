#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/window_driver.h"
#include "ui/query/pattern_sketch.h"
#include "ui/widgets/tables.h"
#include "ui/workspace/folders.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QListWidget>
#include <QTableView>
#include <QTreeWidget>

namespace structure_window_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* writtenOutGelu = "find Mul(Mul($a, Add(Erf(Div($a, 1.41421)), 1)), 0.5)";

void typeInto(WindowDriver& driver, QWidget* input, const QString& text) {
    input->setFocus();
    driver.type(text);
}

void addType(WindowDriver& driver, QWidget* within, const QString& type) {
    typeInto(driver, driver.find("typeInput", within), type + " ");
}

void clickRow(WindowDriver& driver, QAbstractItemView* view, int row) {
    const QModelIndex index = view->model()->index(row, 0);
    view->scrollTo(index);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(index).center());
    driver.settle();
}

/// The middle of a check box may be beside its text.
void toggle(WindowDriver& driver, const QString& name) {
    QTest::keyClick(driver.find(name), Qt::Key_Space);
    driver.settle();
}

void waitForMisses(WindowDriver& driver) {
    WindowDriver::waitUntil([&] { return driver.document().misses.explanation().has_value(); });
}

QListWidgetItem* entryOf(QListWidget* list, const QString& title) {
    const QList<QListWidgetItem*> found = list->findItems(title, Qt::MatchExactly);
    WindowDriver::require(found.size() == 1, "the list has no " + title.toStdString());
    return found.front();
}

} // namespace

class StructureWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("XDG_DATA_HOME", scratchName("data").toUtf8()); }
    void init() { WindowDriver::resetSettings(); }

    void aFindIsBuiltByClicking() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        driver.click(driver.find("findKind"));
        addType(driver, driver.find("pieceTypes"), "Relu");
        driver.click(driver.find("addInput"));
        addType(driver, driver.find("pieceTypes"), "Add");
        typeInto(driver, driver.find("pieceLabel"), "sum");
        toggle(driver, "contained");
        QCOMPARE(driver.queryText(), "find Relu($sum:Add, ...) contained");
        QCOMPARE(driver.label("summary"), "16 matches · 32 operators");
        QCOMPARE(driver.find<PatternSketch>("patternSketch")->drawing().boxes.size(), 3U);

        driver.click(driver.find("removePiece"));
        QCOMPARE(driver.queryText(), "find Relu contained");
        driver.trigger("undo");
        QCOMPARE(driver.find<QTreeWidget>("patternTree")->topLevelItem(0)->child(0)->text(1), "$sum");
    }

    void eachKindFollowsTheTextAndKeepsItsOwn() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "graph a: Conv, b: BatchNormalization edges a -> b");
        QVERIFY(driver.find<QAbstractButton>("graphKind")->isChecked());
        driver.click(driver.find("addNode"));
        addType(driver, driver.find("nodeCard"), "Relu");
        const QString graph = driver.queryText();
        QCOMPARE(graph.simplified(), "graph a: Conv, b: BatchNormalization, c: Relu edges a -> b -> c");
        QCOMPARE(driver.document().match.answer()->count(), 33U);

        driver.click(driver.find("searchKind"));
        addType(driver, driver.find("fromCard"), "Gemm");
        addType(driver, driver.find("stopCard"), "Add");
        QCOMPARE(driver.queryText(), "search linked from Gemm stop Add");
        driver.click(driver.find("graphKind"));
        QCOMPARE(driver.queryText(), graph);

        driver.document().query.edit("repeat Relu(Add($r, $s)) next $r");
        QTest::keyClick(driver.find("fewestCells"), Qt::Key_Up);
        driver.click(driver.find("same"));
        QCOMPARE(driver.queryText(), "repeat Relu(Add($r, $s)) next $r same $s min 2");
    }

    void matchesAreListedAndSteppedThrough() {
        WindowDriver driver;
        driver.open(modelFile("awkward/gelu_near_misses"), writtenOutGelu);
        auto* table = driver.find<QTableView>("matchesView");
        const QAbstractItemModelTester tester(table->model());
        const Matches matches = *driver.document().match.answer()->matches();
        QCOMPARE(table->model()->rowCount(), 4);
        QCOMPARE(table->model()->headerData(2, Qt::Horizontal).toString(), "$a");
        QCOMPARE(table->model()->index(1, 2).data().toString().toStdString(),
                 driver.model()[matches.list[1].bindings[0]].name);

        clickRow(driver, table, 3);
        driver.press(Qt::Key_F3);
        QCOMPARE(table->currentIndex().row(), 0);
        const Highlight& lit = *driver.document().view.highlight();
        QVERIFY(lit.mark(matches.list[0].root).emphasis == Emphasis::Lit);
        QVERIFY(lit.mark(matches.list[1].root).emphasis == Emphasis::Aside);

        driver.document().query.edit("repeat op($r, ...) next $r min 3");
        driver.settle();
        QCOMPARE(table->model()->index(2, 1).data().toString(), "3");
    }

    void aNearMissIsShownAndAdmitted() {
        WindowDriver driver;
        driver.open(modelFile("awkward/gelu_near_misses"), writtenOutGelu);
        const NodeId cast(18);
        driver.document().view.reveal({cast});
        driver.settle();
        driver.chooseFromContextMenu(driver.pointAt(cast), "Why Not This One?");
        waitForMisses(driver);
        QVERIFY(driver.find<QListWidget>("missList")->item(0)->text().contains("is a Cast"));
        QVERIFY(driver.document().view.highlight()->mark(cast).ink == Ink::Fault);
        QCOMPARE(driver.find<QPlainTextEdit>("queryEditor")->extraSelections().size(), 1);

        driver.click(driver.find("applyFix"));
        QVERIFY(driver.queryText().contains("Cast?("));
        QCOMPARE(driver.document().match.answer()->count(), 5U);
        waitForMisses(driver);
        QVERIFY(driver.label("missHeading").endsWith("is part of the answer."));
    }

    void aRubberBandFindsSimilarPlaces() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        const QPoint from = driver.pointAt(NodeId(0)) - QPoint(20, 0);
        const QPoint to = driver.pointAt(NodeId(2));
        QTest::mousePress(&driver.canvas(), Qt::LeftButton, Qt::ShiftModifier, from);
        QTest::mouseMove(&driver.canvas(), to);
        QTest::mouseRelease(&driver.canvas(), Qt::LeftButton, Qt::ShiftModifier, to);
        QCOMPARE(idsOf(driver.model(), driver.document().selection.selectedNodes()), "0 1 2");

        driver.chooseFromContextMenu(to, "Find Similar");
        driver.activate();
        QCOMPARE(driver.document().match.answer()->count(), 33U);
        toggle(driver, "sameAttributes");
        QCOMPARE(driver.document().match.answer()->count(), 1U);
        driver.document().query.edit("find Conv");
        QVERIFY(driver.all("similarStrip").isEmpty());
    }

    void aNodeTellsWhatItDependsOnAndFeeds() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        driver.chooseFromContextMenu(driver.pointAt(NodeId(2)), "What Feeds This?");
        QCOMPARE(idsOf(driver.model(), driver.document().match.answer()->nodes()), "2 1 0");
        driver.chooseFromContextMenu(driver.pointAt(NodeId(2)), "What Does This Feed?");
        QCOMPARE(driver.label("summary"), "173 operators");
    }

    void pinnedQueriesStayLit() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "find Conv");
        driver.click(driver.find("pinQuery"));
        driver.document().query.edit("find Relu");
        driver.trigger("pin");
        driver.document().query.edit("find Add");
        driver.settle();
        QCOMPARE(driver.all("pinTitle").size(), 2);
        QCOMPARE(driver.label("pinCount"), "49 matches");
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(0)).pins, 1);
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(2)).pins, 2);
        driver.click(driver.find("unpin"));
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(2)).pins, 0);
        driver.click(driver.find("pinTitle"));
        QCOMPARE(driver.queryText(), "find Conv");
    }

    void theLibraryCountsLoadsAndSaves() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        driver.trigger("library");
        auto* list = driver.find<QListWidget>("libraryList");
        QCOMPARE(entryOf(list, "GELU")->data(TallyRole).toString(), "12");
        clickRow(driver, list, list->row(entryOf(list, "GELU")));
        QCOMPARE(driver.document().match.answer()->count(), 12U);

        driver.document().query.edit("find Softmax");
        driver.click(driver.find("savePattern"));
        QWidget* title = driver.find("patternTitle");
        QTest::keyClicks(title, "My <b>Softmax");
        QTest::keyClick(title, Qt::Key_Return);
        driver.settle();
        QCOMPARE(entryOf(list, "My <b>Softmax")->data(TallyRole).toString(), "12");
        QCOMPARE(readQueryFile(ownPatternFolder() / "my-b-softmax.opq").value().title, "My <b>Softmax");
    }
};

OPSCOPE_TEST(StructureWindowTest, QApplication)

} // namespace structure_window_test

#include "structure_window_test.moc"
