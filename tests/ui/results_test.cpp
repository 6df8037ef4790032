#include "tests/runner/runner.h"
#include "tests/ui/window_driver.h"
#include "ui/results/results_panel.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QHeaderView>
#include <QTabBar>
#include <QTableView>

namespace results_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* intoAdds = "from Conv through BatchNormalization to Add";

QString cell(const QTableView* table, int row, int column) {
    return table->model()->index(row, column).data().toString();
}

void clickRow(WindowDriver& driver, QTableView* table, int row, Qt::KeyboardModifiers keys = {}) {
    table->scrollTo(table->model()->index(row, 0));
    QTest::mouseClick(table->viewport(), Qt::LeftButton, keys,
                      table->visualRect(table->model()->index(row, 0)).center());
    driver.settle();
}

void clickHeader(WindowDriver& driver, QTableView* table, int column) {
    QHeaderView* header = table->horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      {header->sectionViewportPosition(column) + 12, 8});
    driver.settle();
}

void addColumn(WindowDriver& driver, QTableView* table, const QStringList& entries) {
    WindowDriver::rightClick(table->horizontalHeader()->viewport(), {10, 5});
    std::ranges::for_each(entries, WindowDriver::chooseFromMenu);
    driver.settle();
    driver.activate();
}

QTableView* showPaths(WindowDriver& driver) {
    auto* tabs = driver.find<QTabBar>(QString(), driver.find("resultTabs"));
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(2).center());
    return driver.find<QTableView>("pathsView");
}

void filter(WindowDriver& driver, const QString& words) {
    driver.press(QKeySequence("Ctrl+Shift+F"));
    driver.type(words);
}

QString copiedBy(WindowDriver& driver, const char* command) {
    driver.trigger(command);
    return QGuiApplication::clipboard()->text();
}

} // namespace

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void rowsAreSortedFilteredAndNamedByWhatDiffers() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), intoAdds);
        auto* table = driver.find<QTableView>("opsetView");
        const QAbstractItemModelTester tester(table->model());
        QCOMPARE(table->model()->rowCount(), 56);
        QCOMPARE(cell(table, 0, 3), "layer1.0/conv3");
        clickHeader(driver, table, 1);
        QCOMPARE(cell(table, 0, 1), "Add");

        filter(driver, "LAYER4 conv");
        QCOMPARE(driver.label("rowTally"), "4 of 56 rows");
        clickRow(driver, table, 0);
        QVERIFY(copiedBy(driver, "copy").endsWith("\tConv\tstart\t/layer4/layer4.0/conv3/Conv"));
        driver.press(QKeySequence("Ctrl+Shift+F"));
        driver.press(Qt::Key_Escape);
        QCOMPARE(table->model()->rowCount(), 56);
        QCOMPARE(table->selectionModel()->selectedRows().size(), 1);
    }

    void severalRowsSelectTheirNodes() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "find Relu(Add)");
        auto* table = driver.find<QTableView>("matchesView");
        const std::vector<Match> matches = driver.document().match.answer()->matches()->list;
        clickRow(driver, table, 0);
        QVERIFY(driver.document().match.pick() && !driver.document().selection.hasSelection());
        clickRow(driver, table, 2, Qt::ControlModifier);
        QVERIFY(!driver.document().match.pick());
        QVERIFY(driver.document().selection.selectedNodes() ==
                (std::vector{matches[0].nodes[0], matches[0].nodes[1], matches[2].nodes[0],
                             matches[2].nodes[1]}));
        const auto& panel = driver.document().part<ResultsPanel>();
        QVERIFY(panel.selectedNodeLists() == (std::vector{matches[0].nodes, matches[2].nodes}));

        clickHeader(driver, table, 0);
        QVERIFY(panel.selectedNodeLists() == (std::vector{matches[2].nodes, matches[0].nodes}));
        driver.press(QKeySequence("Ctrl+J, R, T"));
        QCOMPARE(QGuiApplication::clipboard()->text().count('\n'), 4);
        driver.press(Qt::Key_F3);
        QVERIFY(driver.document().match.pick()->number == matches.size() - 1);
        QVERIFY(!driver.document().selection.hasSelection());
    }

    void aRoleIsListedWithItsFieldsAndExported() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), intoAdds);
        auto* table = driver.find<QTableView>("opsetView");
        driver.chooseFromButton(driver.find("resultRole"), {"start"});
        QCOMPARE(table->model()->rowCount(), 20);
        addColumn(driver, table, {"Attributes", "attr.strides"});
        addColumn(driver, table, {"First Output", "dtype"});
        QCOMPARE(cell(table, 0, 3) + cell(table, 0, 4), "[1, 1]float32");

        filter(driver, "layer4.2");
        driver.trigger("export-rows");
        driver.answerFileDialog(scratchName("rows.csv"));
        QCOMPARE(readFile(scratchFile("rows.csv")),
                 "\ufeffid,type,role,attr.strides,dtype,name\n"
                 "168,Conv,start,\"[1,1]\",float32,/layer4/layer4.2/conv3/Conv\n");

        driver.document().query.edit("find Conv(_, $w, ...)");
        driver.settle();
        table = driver.find<QTableView>("matchesView");
        QCOMPARE(table->model()->columnCount(), 3);
        driver.chooseFromButton(driver.find("resultRole"), {"$w"});
        addColumn(driver, table, {"The Value", "rank"});
        clickRow(driver, table, 0);
        QCOMPARE(copiedBy(driver, "copy-rows-json"),
                 "[{\"match\":51,\"$w\":\"layer4.2.conv1.weight\",\"rank\":4}]\n");
        QVERIFY(std::holds_alternative<ValueId>(driver.document().selection.currentItem()));
    }

    void theOddOneOutIsOneClickAway() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "find Relu(Add)");
        QVERIFY(driver.all("alike").isEmpty() && !driver.all("allAlike").isEmpty());

        driver.document().query.edit("find BatchNormalization(Conv(MaxPool | Relu | input, ...), ...)");
        driver.settle();
        const QList<QToolButton*> groups = driver.all<QToolButton>("alike");
        QCOMPARE(groups[0]->text(), "50 alike");
        QCOMPARE(groups[1]->accessibleName(), "2 with a MaxPool instead of a Relu");
        driver.click(groups[1]);
        QCOMPARE(driver.label("rowTally"), "2 of 53 rows");
        for (const std::uint64_t number : {1U, 4U, 1U}) {
            driver.press(Qt::Key_F3);
            QVERIFY(driver.document().match.pick()->number == number);
        }
        driver.chooseFromButton(driver.find("moreAlike"), {"1 lacking a Relu"});
        QVERIFY(driver.document().match.pick()->number == 0);
        driver.click(driver.find("alike"));
        QCOMPARE(driver.find<QTableView>("matchesView")->model()->rowCount(), 53);
    }

    void aChainHasARowForEachCellAndOneStop() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "repeat Relu(Add(_, $r)) next $r");
        const auto* table = driver.find<QTableView>("matchesView");
        QCOMPARE(table->model()->rowCount(), 16);
        driver.press(Qt::Key_F3);
        driver.press(Qt::Key_F3);
        QVERIFY(driver.document().match.pick()->number == 1);
        QCOMPARE(cell(table, table->currentIndex().row(), 0) + cell(table, table->currentIndex().row(), 1),
                 "21");
        driver.chooseFromButton(driver.find("resultRole"), {"root"});
        QCOMPARE(table->model()->rowCount(), 4);
    }

    void pathsAreFilteredAndCopiedPastTheirPage() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "from any through none to any");
        const QTableView* table = showPaths(driver);
        const std::size_t count = driver.document().match.pathIndex()->count().atMost(1000);
        QVERIFY(table->model()->rowCount() == 100 && count > 100);
        QCOMPARE(static_cast<std::size_t>(copiedBy(driver, "copy-rows-csv").count('\n')), count + 1);
        filter(driver, "gemm");
        QCOMPARE(table->model()->rowCount(), 1);
        driver.press(Qt::Key_Return);
        QVERIFY(driver.document().match.pick()->number == count - 1);

        driver.document().query.edit("from name == '/conv1/Conv' to Gemm");
        driver.settle();
        QVERIFY2(driver.label("rowTally").contains("of the first"), qPrintable(driver.label("rowTally")));
    }
};

OPSCOPE_TEST(ResultsTest, QApplication)

} // namespace results_test

#include "results_test.moc"
