#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/window_driver.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QLineEdit>

namespace pattern_editor_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

void pickType(WindowDriver& driver, const QString& card, const QString& type) {
    driver.click(driver.find("typeInput", driver.find(card)));
    auto* list = qobject_cast<QAbstractItemView*>(QApplication::activePopupWidget());
    WindowDriver::require(list != nullptr, "no types are offered");
    const QModelIndex entry =
        list->model()->match(list->model()->index(0, 0), Qt::DisplayRole, type, 1, Qt::MatchExactly).value(0);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(entry).center());
    driver.settle();
}

QStringList chipsOf(WindowDriver& driver, const QString& card) {
    QStringList chips;
    for (const QAbstractButton* chip : driver.all<QAbstractButton>("chip", driver.find(card)))
        chips << chip->text().section(' ', 0, 0);
    return chips;
}

/// The colour on screen of the ring around a node's box.
QColor ringOf(WindowDriver& driver, NodeId node) {
    const QRectF card = driver.scene().cardRect(driver.scene().boxOf(node));
    driver.document().navigator.centreOn(card.center());
    const QPointF point = driver.camera().toScreen({card.left() - 1.25, card.center().y()});
    return driver.canvas().grab().toImage().pixelColor(static_cast<int>(point.x()),
                                                       static_cast<int>(point.y()));
}

} // namespace

class PatternEditorTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void theMainJob() {
        WindowDriver driver;
        driver.press(QKeySequence::Open);
        WindowDriver::waitUntil([&] { return !driver.all("fileNameEdit").isEmpty(); });
        QTest::keyClicks(driver.find("fileNameEdit"), modelFile("resnet50"));
        QTest::keyClick(driver.find("fileNameEdit"), Qt::Key_Return);
        driver.settle();
        driver.activate();
        QCOMPARE(driver.window.windowTitle(), "resnet50.onnx – Opscope");
        const ScenePtr laidOut = driver.document().view.scene();

        pickType(driver, "startCard", "Conv");
        QCOMPARE(driver.label("acceptedCount", driver.find("startCard")), "53 nodes");
        pickType(driver, "endCard", "Add");
        pickType(driver, "relayCard", "Relu");
        QCOMPARE(driver.label("summary"), "No match");
        QVERIFY(driver.label("resultNote").startsWith("Relay"));
        driver.type("batch");
        driver.press(Qt::Key_Return);
        QCOMPARE(driver.queryText(), "from Conv\nthrough Relu | BatchNormalization\nto Add");
        QCOMPARE(driver.label("summary"), "56 operators · 20 paths");

        const Theme& theme = Theme::light();
        QCOMPARE(ringOf(driver, NodeId(10)), theme.start);
        QCOMPARE(ringOf(driver, NodeId(11)), theme.relay);
        QCOMPARE(ringOf(driver, NodeId(14)), theme.end);
        QCOMPARE(ringOf(driver, NodeId(9)), theme.canvas);
        QVERIFY(driver.document().view.overlay().box(driver.scene().boxOf(NodeId(9))).emphasis ==
                Emphasis::Dimmed);
        QCOMPARE(driver.document().view.scene(), laidOut);

        driver.click(driver.find("nextPath"));
        WindowDriver::waitUntil([&] { return driver.document().match.pick().has_value(); });
        driver.press(QKeySequence("Ctrl+E"));
        QWidget* path = driver.find("exportPath");
        QTest::keySequence(path, QKeySequence::SelectAll);
        QTest::keyClicks(path, scratchName("figure.svg"));
        QTest::keyClick(path, Qt::Key_Return);
        driver.settle();
        const QString figure = QString::fromStdString(readFile(scratchFile("figure.svg")));
        for (const char* text : {">Conv<", ">BatchNormalization<", ">Add<", ">start<", ">relay<", ">end<"})
            QCOMPARE(figure.count(text), 1);
    }

    void conditionsAreBuiltByClicking() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "from Conv");
        QWidget* start = driver.find("startCard");
        driver.chooseFromButton(driver.find("addCondition", start), {"Attribute", "kernel_shape"});
        QCOMPARE(driver.queryText(), "from Conv");
        driver.type("3x3");
        QCOMPARE(driver.queryText(), "from Conv and attr.kernel_shape == [3, 3]");
        QCOMPARE(driver.label("acceptedCount", start), "16 nodes");
        driver.click(driver.find("negation", start));
        QCOMPARE(driver.label("acceptedCount", start), "37 nodes");
        driver.chooseFromButton(driver.find("comparison", start), {"≠"});
        driver.click(driver.find("junction", start));
        QCOMPARE(driver.queryText(), "from Conv or not attr.kernel_shape != [3, 3]");
        driver.click(driver.find("removeCondition", start));

        pickType(driver, "relayCard", "Conv");
        driver.click(driver.find("subject"));
        driver.click(driver.find("up"));
        QTest::mouseClick(driver.find("greedy"), Qt::LeftButton, {},
                          {6, driver.find("greedy")->height() / 2});
        QTest::mouseClick(driver.find("via"), Qt::LeftButton, {}, {6, driver.find("via")->height() / 2});
        driver.settle();
        pickType(driver, "viaCard", "Relu");
        QTest::keyClick(driver.find("maxLength"), Qt::Key_PageUp);
        QCOMPARE(driver.queryText(), "from Conv\nthrough x.type == 'Conv' up greedy\nvia Relu length <= 10");
    }

    void theFormFollowsTheTextAndDropsNothing() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        driver.press(QKeySequence("Ctrl+T"));
        driver.type("from Conv | Gemm and len(inputs) * 2 > fan_in to Bat");
        driver.press(Qt::Key_Tab);
        driver.type(" # mine");
        QCOMPARE(chipsOf(driver, "startCard"), (QStringList{"Conv", "Gemm"}));
        QCOMPARE(chipsOf(driver, "endCard"), QStringList{"BatchNormalization"});
        QCOMPARE(driver.find<QLineEdit>("valueInput")->text(), "len(inputs) * 2 > fan_in");

        driver.click(driver.find("chip", driver.find("startCard")));
        QCOMPARE(driver.queryText(), "# mine\nfrom Conv and len(inputs) * 2 > fan_in\nto BatchNormalization");
    }

    void aHalfTypedQueryKeepsTheLastResult() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "from Conv through none");
        const auto answer = driver.document().match.answer();
        driver.press(QKeySequence("Ctrl+T"));
        for (const char* more : {" to", " Batch"}) {
            driver.type(more);
            QCOMPARE(driver.document().match.answer(), answer);
            QVERIFY(driver.label("resultNote").contains("last result"));
            QVERIFY(!driver.label("queryFault").isEmpty());
            QVERIFY(!driver.find<QPlainTextEdit>("queryEditor")->extraSelections().isEmpty());
        }
        driver.press(Qt::Key_Return);
        QCOMPARE(driver.label("summary"), "106 operators · 53 paths");
        QVERIFY(driver.all("queryFault").isEmpty());
    }

    void undoCoversFormAndText() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "from Conv");
        pickType(driver, "endCard", "Add");
        driver.press(QKeySequence::Undo);
        QCOMPARE(driver.queryText(), "from Conv");
        QVERIFY(chipsOf(driver, "endCard").isEmpty());
        driver.press(QKeySequence("Ctrl+Shift+Z"));
        driver.press(QKeySequence("Ctrl+T"));
        driver.type(" ");
        driver.press(QKeySequence::Undo);
        QCOMPARE(driver.queryText(), "from Conv to Add");
        QCOMPARE(chipsOf(driver, "endCard"), QStringList{"Add"});
    }

    void aRightClickUsesANode() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        driver.chooseFromContextMenu(driver.pointAt(NodeId(0)), "Start at This Node");
        driver.chooseFromContextMenu(driver.pointAt(NodeId(1)), "Relay through Any BatchNormalization");
        driver.chooseFromContextMenu(driver.pointAt(NodeId(2)), "Relay through Any Relu");
        driver.chooseFromContextMenu(driver.pointAt(NodeId(3)), "End at Any MaxPool");
        QCOMPARE(driver.queryText(),
                 "from name == '/conv1/Conv'\nthrough BatchNormalization | Relu\nto MaxPool");
        QCOMPARE(driver.label("summary"), "4 operators · 1 path");

        driver.open(modelFile("awkward/duplicate_node_names"));
        driver.chooseFromContextMenu(driver.pointAt(NodeId(0)), "Start at This Node");
        QCOMPARE(driver.queryText(), "from id == '0'");
    }
};

OPSCOPE_TEST(PatternEditorTest, QApplication)

} // namespace pattern_editor_test

#include "pattern_editor_test.moc"
