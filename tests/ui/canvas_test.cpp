#include "tests/runner/runner.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"
#include "tests/ui/window_driver.h"

#include <QLineEdit>
#include <QTableView>
#include <QTextBrowser>
#include <QToolButton>
#include <QTreeView>

namespace canvas_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

bool isNear(const QPointF& a, const QPointF& b) {
    return (a - b).manhattanLength() < 1.5;
}

void doubleClick(WindowDriver& driver, const QPoint& at) {
    QTest::mouseDClick(&driver.canvas(), Qt::LeftButton, {}, at);
    driver.settle();
}

Hit hitAt(WindowDriver& driver, const QPoint& at) {
    return driver.scene().hitAt(driver.camera().toScene(at), 1);
}

bool isInView(WindowDriver& driver, const Item& item) {
    return driver.canvas().rect().contains(driver.pointAt(item)) &&
           driver.scene().itemOf(driver.scene().boxOf(item)) == item;
}

GroupId layer(WindowDriver& driver, int number) {
    const std::vector<Group>& groups = driver.document().revisions.current()->outline.groups;
    return std::ranges::find(groups, "layer." + std::to_string(number), &Group::name)->id;
}

} // namespace

class CanvasTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void opensAtItsInputsAndMoves() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        const Camera& camera = driver.camera();
        QCOMPARE(camera.zoom(), 1.0);
        QVERIFY(isInView(driver, driver.model().mainGraph().inputs.front()));

        const QPoint at(300, 400);
        const QPointF held = camera.toScene(at);
        QWheelEvent wheel(at, driver.canvas().mapToGlobal(at), {}, {0, 240}, Qt::NoButton, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(&driver.canvas(), &wheel);
        QVERIFY(camera.zoom() > 1.3 && isNear(camera.toScreen(held), at));

        const double before = camera.zoom();
        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, at, at,
                                  driver.canvas().mapToGlobal(at), -0.5, {});
        QApplication::sendEvent(&driver.canvas(), &pinch);
        QCOMPARE(camera.zoom(), before / 2);
        QVERIFY(isNear(camera.toScreen(held), at));

        QTest::mousePress(&driver.canvas(), Qt::LeftButton, {}, at);
        QTest::mouseMove(&driver.canvas(), at + QPoint(40, -200));
        QTest::mouseRelease(&driver.canvas(), Qt::LeftButton, {}, at + QPoint(40, -200));
        QVERIFY(isNear(camera.toScreen(held), at + QPoint(40, -200)));
        QVERIFY(!driver.document().selection.hasSelection());

        QWidget* minimap = driver.find("minimap");
        QTest::mouseClick(minimap, Qt::LeftButton, {}, {minimap->width() / 2, minimap->height() - 8});
        QVERIFY(isInView(driver, NodeId(174)));
        driver.press(QKeySequence("Ctrl+0"));
        QVERIFY(camera.visibleArea().contains(driver.scene().bounds()));
    }

    void oneSelectionServesAllViews() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "from Conv through none to BatchNormalization");
        auto* table = driver.find<QTableView>("opsetView");
        auto* inspector = driver.find<QTextBrowser>("inspector");
        QTest::mouseClick(&driver.canvas(), Qt::LeftButton, {}, driver.pointAt(NodeId(1)));
        QCOMPARE(table->currentIndex().row(), 1);
        QVERIFY(inspector->toPlainText().contains("/bn1/BatchNormalization") &&
                inspector->toPlainText().contains("epsilon"));

        const QTextCursor link = inspector->document()->find("/relu/Relu");
        QTextCursor inside = link;
        inside.setPosition(link.selectionStart() + 2);
        inspector->setTextCursor(inside);
        QTest::mouseClick(inspector->viewport(), Qt::LeftButton, {}, inspector->cursorRect(inside).center());
        QVERIFY(driver.document().selection.currentItem() == Item(NodeId(2)));
        QVERIFY(!table->selectionModel()->hasSelection());

        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(8, 0)).center());
        QVERIFY(driver.document().selection.currentItem() == Item(NodeId(12)));
        QVERIFY(isInView(driver, NodeId(12)));
    }

    void aWireSelectsItsValue() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        QTest::mouseClick(&driver.canvas(), Qt::LeftButton, {}, driver.pointAt(NodeId(1)) - QPoint(0, 26));
        QVERIFY(driver.document().selection.currentItem() == Item(driver.model().nodes[0].outputs[0]));
    }

    void markupInNamesStaysText() {
        WindowDriver driver;
        driver.open(modelFile("awkward/odd_names_and_bytes"));
        QTest::mouseClick(&driver.canvas(), Qt::LeftButton, {}, driver.pointAt(NodeId(1)));
        QVERIFY(driver.find<QTextBrowser>("inspector")->toPlainText().contains("a<b>&\"c\"@scale"));
    }

    void aGroupOpensAndClosesUnderTheCursor() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        const GroupId group = layer(driver, 2);
        const QPoint at = driver.pointAt(group);
        doubleClick(driver, at);
        QVERIFY(driver.scene().frameOf(group) != noIndex);
        QVERIFY(
            driver.scene().frameRect(driver.scene().frameOf(group)).contains(driver.camera().toScene(at)));
        doubleClick(driver, at + QPoint(-25, 0));
        QVERIFY(hitAt(driver, at).part == Hit::Part::Box && hitAt(driver, at).item == Item(group));
    }

    void goingToAMatchOpensTheWay() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "from MatMul through Mul | Add to Softmax");
        QCOMPARE(driver.document().view.overlay().box(driver.scene().boxOf(layer(driver, 6))).heldMatches,
                 4U);
        QTest::keyClicks(driver.find("pathNumber"), "7");
        QTest::keyClick(driver.find("pathNumber"), Qt::Key_Return);
        WindowDriver::waitUntil([&] { return driver.document().match.pick().has_value(); });
        driver.settle();
        const Path path = driver.document().match.pick().value_or(Pick()).nodes;
        QVERIFY(mentions(driver.model()[path.front()].name, "layer.6"));
        QVERIFY(isInView(driver, path.front()) && isInView(driver, path.back()));
        QCOMPARE(driver.scene().frameOf(layer(driver, 5)), noIndex);
    }

    void theOutlineFoldsTheCanvas() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        driver.window.findChild<QWidget*>("outlineDock")->raise();
        driver.settle();
        auto* tree = driver.find<QTreeView>("outline");
        const QModelIndex index = driver.document().selection.graph().indexOf(layer(driver, 1));
        QVERIFY(tree->isExpanded(index.parent()) && !tree->isExpanded(index));
        QTest::mouseClick(tree->viewport(), Qt::LeftButton, {}, tree->visualRect(index).center());
        QTest::keyClick(tree, Qt::Key_Right);
        driver.settle();
        QVERIFY(driver.scene().frameOf(layer(driver, 1)) != noIndex);
        driver.press(QKeySequence("Alt+1"));
        QVERIFY(!tree->isExpanded(index));
    }

    void findGoesToEachResult() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        driver.press(QKeySequence::Find);
        driver.type("softmax");
        const std::vector<NodeId> all = mustWalk(driver.model(), "from Softmax through none").opset();
        for (const NodeId expected : std::span(all).first(2)) {
            driver.press(Qt::Key_Return);
            WindowDriver::waitUntil(
                [&] { return driver.document().selection.currentItem() == Item(expected); });
            driver.settle();
            QVERIFY(isInView(driver, expected));
        }
    }

    void goesIntoAFunctionAndBack() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small_functions"));
        const QPoint at = driver.pointAt(NodeId(2));
        doubleClick(driver, at);
        QVERIFY(driver.scene().composition().view.graph == driver.model().nodes[2].op->function);
        const QList<QToolButton*> crumbs = driver.all<QToolButton>("crumb");
        QCOMPARE(crumbs.size(), 2);
        driver.click(crumbs.front());
        QVERIFY(driver.scene().composition().view.graph == mainGraphId);
        QVERIFY(isNear(driver.pointAt(NodeId(2)), at));
    }

    void showsPartsOfTheGraph() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "from Softmax through none");
        const auto operators = [&] {
            return std::ranges::count(driver.scene().diagram().boxes, Diagram::Box::Kind::Operator,
                                      &Diagram::Box::kind);
        };
        driver.press(QKeySequence("Ctrl+M"));
        QCOMPARE(operators(), 12);
        QTest::keyClick(driver.find("reach"), Qt::Key_Up);
        driver.settle();
        QCOMPARE(operators(), 36);

        const NodeId softmax = driver.document().match.answer()->nodes().front();
        driver.document().view.reveal({softmax});
        driver.chooseFromContextMenu(driver.pointAt(softmax), "Focus on Its Neighbourhood");
        QTest::keyClick(driver.find("reach"), Qt::Key_Down);
        driver.settle();
        QCOMPARE(operators(), 3);
    }

    void hiddenShapeArithmeticStillMatches() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "from Shape to Concat");
        const QString summary = driver.label("summary");
        driver.press(QKeySequence("Ctrl+U"));
        const std::size_t before = driver.scene().diagram().boxes.size();
        driver.press(QKeySequence("Ctrl+H"));
        QVERIFY(driver.scene().diagram().boxes.size() < before - 200);
        QCOMPARE(driver.label("summary"), summary);
    }

    void matchesStayVisibleFromAfar() {
        transformer(200).save(scratchFile("tall.onnx"));
        WindowDriver driver;
        driver.open(scratchName("tall.onnx"), "from Softmax and 'layers.123/' in name through none");
        driver.press(QKeySequence("Ctrl+U"));
        driver.press(QKeySequence("Ctrl+0"));
        QVERIFY(driver.camera().zoom() < 0.01);
        QCOMPARE(driver.canvas().grab().toImage().pixelColor(
                     driver.pointAt(driver.document().match.answer()->nodes().front())),
                 Theme::light().start);
    }
};

OPSCOPE_TEST(CanvasTest, QApplication)

} // namespace canvas_test

#include "canvas_test.moc"
