#include "tests/runner/runner.h"
#include "tests/ui/window_driver.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QClipboard>
#include <QLineEdit>
#include <QTableView>

namespace pointing_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

void paste(WindowDriver& driver, QWidget* field, const QString& text) {
    QGuiApplication::clipboard()->setText(text);
    field->setFocus();
    driver.press(QKeySequence::Paste);
}

QStringList textsOf(WindowDriver& driver, const QString& name, const QString& within) {
    QStringList texts;
    for (const QWidget* widget : driver.all(name, driver.find(within)))
        texts << widget->property("text").toString();
    return texts;
}

QPoint pointAtNode(WindowDriver& driver, std::uint32_t node) {
    driver.document().navigator.centreOn(
        driver.scene().cardRect(driver.scene().boxOf(NodeId(node))).center());
    return driver.pointAt(NodeId(node));
}

void clickNode(WindowDriver& driver, std::uint32_t node, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mouseClick(&driver.canvas(), Qt::LeftButton, modifiers, pointAtNode(driver, node));
    driver.settle();
}

void waitFor(WindowDriver& driver, const QString& name) {
    WindowDriver::waitUntil([&] { return !driver.all(name).isEmpty() && driver.find(name)->isEnabled(); });
}

} // namespace

class PointingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void aPastedCallBecomesTheForm() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "from Softmax");
        paste(driver, driver.find("queryEditor"),
              "found = engine.pattern_matching([lambda _: True, 'Div', 'Erf', 'Add', 'Mul'],\n"
              "    [[0, 1], [1, 2], [2, 3], [3, 4], [0, 4]])");
        QVERIFY(driver.queryText().startsWith("graph a: any"));
        QCOMPARE(driver.document().match.answer()->count(), 12U);
        QCOMPARE(driver.all("nodeCard").size(), 5);
        QVERIFY(driver.label("pasteNote").contains("exclusive"));

        driver.click(driver.find("withoutConstants"));
        QCOMPARE(driver.document().match.answer()->count(), 0U);
        QVERIFY(driver.all("pasteNote").isEmpty());
        driver.trigger("undo");
        driver.press(QKeySequence("Ctrl+Alt+C"));
        QVERIFY(
            QGuiApplication::clipboard()->text().contains("edges=[[0, 1], [1, 2], [2, 3], [3, 4], [0, 4]]"));
        driver.trigger("undo");
        QCOMPARE(driver.queryText(), "from Softmax");
    }

    void aCallWaitsForTheNameThatItLacks() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        paste(driver, driver.find("queryEditor"), "e.opset_matching(lambda x: x.type in kinds, None, None)");
        QVERIFY(driver.label("queryFault").contains("kinds = {"));
        driver.press(Qt::CTRL | Qt::Key_Home);
        paste(driver, driver.find("queryEditor"), "kinds = ['Add']\n");
        QCOMPARE(driver.document().match.answer()->count(), 6U);
        QVERIFY(driver.label("pasteNote").contains("goes up"));
    }

    void pastedLambdasBecomeRows() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        paste(driver, driver.find("typeInput", driver.find("startCard")),
              "sp_expr=lambda op: op.type in ['Conv', 'Gemm'] and op.num_of_parameter > 0,");
        QCOMPARE(driver.all("chip", driver.find("startCard")).size(), 2);
        QVERIFY(driver.label("pasteNote").contains("Constant"));
        paste(driver, driver.find("typeInput", driver.find("relayCard")),
              "def passes(a, b):\n    if b.type == 'Relu':\n        return False\n    return True");
        QCOMPARE(driver.queryText().simplified(),
                 "from type in {'Conv', 'Gemm'} and num_of_parameter > 0 through type != 'Relu'");
        paste(driver, driver.find("typeInput", driver.find("endCard")), "lambda x: x.platform == 1");
        QVERIFY(driver.label("pasteNote").contains("platform"));
        QVERIFY(driver.document().query.isWhole());
    }

    void theRelayIsSwitchedAndWidened() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "from Conv through Add to Relu");
        driver.click(driver.find("directly"));
        QCOMPARE(driver.queryText(), "from Conv through none to Relu");
        driver.click(driver.find("directly"));
        QCOMPARE(driver.queryText(), "from Conv through Add to Relu");
        driver.click(driver.find("directly"));
        waitFor(driver, "relayHint");
        QCOMPARE(textsOf(driver, "relayHint", "relayCard").front(), "+ BatchNormalization: 7 more");
        driver.click(driver.all("relayHint").front());
        QCOMPARE(driver.queryText(), "from Conv through BatchNormalization to Relu");
        QVERIFY(!driver.find<QCheckBox>("directly")->isChecked());

        driver.click(driver.find("typeInput", driver.find("relayCard")));
        driver.type("elementw");
        driver.press(Qt::Key_Return);
        QCOMPARE(driver.queryText().simplified(),
                 "from Conv through BatchNormalization or is_elementwise to Relu");
    }

    void pathsBetweenTwoNodesAreWidened() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        clickNode(driver, 5);
        QVERIFY(!driver.window.commands().action("paths-between").isEnabled());
        clickNode(driver, 3, Qt::ControlModifier);
        driver.chooseFromContextMenu(driver.pointAt(NodeId(3)), "Paths Between These");
        QCOMPARE(driver.document().match.answer()->count(), 3U);
        QCOMPARE(textsOf(driver, "choiceEffect", "betweenStrip").mid(0, 2),
                 (QStringList{"1 path, 3 nodes", "7 paths, 21 nodes"}));
        driver.click(driver.all("useChoice").at(1));
        QCOMPARE(driver.queryText(), "from Conv through BatchNormalization to Relu");
        QCOMPARE(textsOf(driver, "useChoice", "betweenStrip").at(1), "In use");
        driver.click(driver.find("up"));
        QVERIFY(driver.all("betweenStrip").isEmpty());
    }

    void marksLeadToAProposal() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find {Relu, Add}");
        clickNode(driver, 5);
        driver.press(QKeySequence("Ctrl+Alt+W"));
        QVERIFY(driver.label("choiceRemark").contains("fits"));
        driver.chooseFromContextMenu(pointAtNode(driver, 8), "Mark as Unwanted");
        driver.chooseFromContextMenu(pointAtNode(driver, 3), "Mark as Wanted");
        QCOMPARE(driver.label("choiceTitle"), "2 wanted, 1 unwanted");
        QCOMPARE(textsOf(driver, "choiceEffect", "marksStrip").front(), "adds 15 matches, drops 6");

        driver.activate();
        driver.all("useChoice").front()->setFocus();
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(6)).ink, Ink::Start);
        driver.press(Qt::Key_Space);
        QCOMPARE(driver.queryText(), "find {Relu, Conv}");
        WindowDriver::waitUntil([&] { return driver.label("choiceRemark").contains("fits all"); });
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(6)).ink, Ink::Relay);
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(8)).ink, Ink::Fault);
        driver.click(driver.find("dismissChoices"));
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(8)).ink, Ink::None);
    }

    void theCurrentPathIsMarkedAsAWhole() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "from Relu to Add");
        driver.press(Qt::Key_F3);
        const Path first = driver.document().match.pick().value_or(Pick()).nodes;
        driver.press(QKeySequence("Ctrl+Alt+U"));
        driver.press(Qt::Key_F3);
        driver.press(QKeySequence("Ctrl+Alt+W"));
        QCOMPARE(driver.label("choiceTitle"), "1 wanted, 1 unwanted");
        driver.click(driver.all("useChoice").front());
        const std::vector<Path> paths = driver.document().match.pathIndex()->paths(0, 100).value();
        QVERIFY(first.size() == 7 && std::ranges::count(paths, first) == 0 && paths.front().size() == 2);
    }

    void rowsOfResultsAreMarkedTogether() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find {Relu, Add}(BatchNormalization, ...)");
        auto* rows = driver.find<QTableView>({}, driver.find("resultTabs"));
        for (const int row : {0, 1})
            QTest::mouseClick(rows->viewport(), Qt::LeftButton,
                              row == 0 ? Qt::NoModifier : Qt::ControlModifier,
                              rows->visualRect(rows->model()->index(row, 0)).center());
        driver.settle();
        driver.press(QKeySequence("Ctrl+Alt+U"));
        QCOMPARE(driver.label("choiceTitle"), "0 wanted, 2 unwanted");
        driver.click(driver.all("useChoice").front());
        QCOMPARE(driver.queryText(), "find Add(BatchNormalization, ...)");
    }

    void aNamedPinIsUsedInAnotherQuery() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "from Conv through BatchNormalization to Add");
        driver.press(QKeySequence("Ctrl+Alt+N"));
        auto* name = driver.find<QLineEdit>("pinName");
        QTest::keyClicks(name, "conv\r");
        QVERIFY(name->isVisible());
        name->clear();
        QTest::keyClicks(name, "tail\r");
        driver.settle();
        driver.activate();
        driver.trigger("new-query");
        driver.find("queryEditor")->setFocus();
        driver.type("from x in tail and Conv through none");
        QCOMPARE(
            driver.queryText(),
            "let tail = (from Conv through BatchNormalization to Add)\nfrom x in tail and Conv through none");
        QCOMPARE(driver.document().match.answer()->count(), 8U);

        driver.trigger("new-query");
        driver.chooseFromButton(driver.find("addCondition", driver.find("startCard")), {"In tail"});
        driver.click(driver.find("directly"));
        QCOMPARE(driver.document().match.answer()->count(), 22U);
    }

    void anErrorIsNotCalledUnfinished() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "from Conv");
        for (const auto& [text, isUnfinished] : {std::pair("from Conv to", true),
                                                 {"from name == 'a", true},
                                                 {"from greedy Conv", false},
                                                 {"from fan_in = 1", false}}) {
            driver.document().query.edit(text);
            driver.settle();
            QCOMPARE(driver.label("resultNote").contains("unfinished"), isUnfinished);
        }
    }
};

OPSCOPE_TEST(PointingTest, QApplication)

} // namespace pointing_test

#include "pointing_test.moc"
