#include "tests/runner/runner.h"
#include "tests/ui/window_driver.h"
#include "ui/transform/partition_session.h"

#include <QListWidget>

namespace place_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

NodeId nth(const Model& model, const char* type, int skipped) {
    return std::ranges::find_if(model.nodes,
                                [&](const Node& node) { return node.type() == type && skipped-- == 0; })
        ->id;
}

NodeId named(const Model& model, const std::string& name) {
    return std::ranges::find(model.nodes, name, &Node::name)->id;
}

void rewrite(WindowDriver& driver, const char* rule) {
    Revisions& revisions = driver.document().revisions;
    revisions.push(PreparedEdit::make(revisions.base(), std::array<Edit, 1>{ApplyRule{rule}}, {}).value());
    driver.settle();
}

std::string selectedType(const WindowDriver& driver) {
    return selectedNode(driver.document()) ? driver.model()[selectedNode(driver.document())].type() : "";
}

QStringList legendOf(WindowDriver& driver) {
    QStringList words;
    for (const QLabel* label : driver.all<QLabel>(QString(), driver.find("legend")))
        words << label->text();
    return words;
}

constexpr const char* fuseSilu =
    "find Mul($a, Sigmoid($a)) contained replace com.microsoft::QuickGelu{alpha = 1.0}($a)";

} // namespace

class PlaceTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void aRewriteAndItsUndoKeepSelectionFoldsAndCamera() {
        WindowDriver driver;
        driver.open(modelFile("llama_4_dynamo"));
        driver.trigger("depth-2");
        Document& document = driver.document();
        const NodeId sigmoid = nth(driver.model(), "Sigmoid", 2);
        const std::string before = driver.model()[driver.model().producers[sigmoid.index][0]].name;
        document.view.reveal({sigmoid});
        driver.settle();
        document.selection.chooseAll({named(driver.model(), before)}, false);
        document.selection.toggle(sigmoid);
        document.navigator.zoomAt({100, 100}, 1.3);
        const Folding folding = document.view.settings().folding;
        const QTransform transform = driver.camera().transform();
        const QPoint place = driver.pointAt(named(driver.model(), before));

        rewrite(driver, fuseSilu);
        QCOMPARE(selectedType(driver), "QuickGelu");
        QCOMPARE(document.selection.selectedNodes().size(), 2U);
        QCOMPARE(driver.camera().zoom(), transform.m11());
        QVERIFY(driver.scene().diagram().boxes[driver.scene().boxOf(selectedNode(document))].node ==
                selectedNode(document));
        QVERIFY((driver.pointAt(named(driver.model(), before)) - place).manhattanLength() < 150);

        driver.trigger("undo");
        QVERIFY(selectedNode(document) == sigmoid && document.selection.selectedNodes().size() == 2);
        QVERIFY(document.view.settings().folding == folding);
        QCOMPARE(driver.pointAt(named(driver.model(), before)), place);
    }

    void aPictureThatWasWholeInViewStaysSo() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        driver.trigger("overview");
        const auto isWhole = [&] { return driver.camera().visibleArea().contains(driver.scene().bounds()); };
        QVERIFY(driver.scene().composition().view.page && isWhole());
        for (const char* rule : {"find Relu($a) replace $a", "find Add($a, _) replace $a"}) {
            rewrite(driver, rule);
            QVERIFY2(isWhole(), rule);
        }
        driver.trigger("undo");
        QVERIFY(isWhole());
    }

    void aNewSelectionFollowsAnUndo() {
        WindowDriver driver;
        driver.open(modelFile("llama_4_dynamo"));
        driver.document().selection.choose(nth(driver.model(), "Sigmoid", 0));
        rewrite(driver, fuseSilu);
        const NodeId last = driver.model().nodes.back().id;
        const std::string name = driver.model()[last].name;
        driver.document().selection.choose(last);
        driver.trigger("undo");
        QCOMPARE(driver.model()[selectedNode(driver.document())].name, name);
    }

    void aNodeThatGoesWithoutReplacementLeavesNoOtherSelected() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        driver.document().selection.choose(nth(driver.model(), "Relu", 1));
        rewrite(driver, "find Relu($a) replace $a");
        QVERIFY(!driver.document().selection.hasSelection());
        driver.trigger("undo");
        QVERIFY(selectedNode(driver.document()) == nth(driver.model(), "Relu", 1));
    }

    void aRewriteStaysInTheFunctionThatIsShown() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small_functions"));
        const GraphId function = std::ranges::find_if(driver.model().nodes, [](const Node& node) {
                                     return node.type() == "Relu" && node.graph != mainGraphId;
                                 })->graph;
        driver.document().view.enter(function);
        driver.settle();
        const std::string name = driver.model()[function].name;
        rewrite(driver, "find Relu($a) replace Elu($a)");
        QCOMPARE(driver.model()[driver.scene().composition().view.graph].name, name);
    }

    void aReloadKeepsThePlaceAmongTheMatchesAlone() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "from MatMul through none");
        driver.trigger("only-matches");
        const NodeId node = nth(driver.model(), "MatMul", 40);
        driver.document().navigator.centreOn(driver.scene().cardRect(driver.scene().boxOf(node)).center());
        driver.document().selection.chooseAll({node, nth(driver.model(), "MatMul", 41)}, false);
        const QPoint place = driver.pointAt(node);
        driver.trigger("reload");
        QCOMPARE(driver.pointAt(node), place);
        QCOMPARE(driver.document().selection.selectedNodes().size(), 2U);
    }

    void presentationModeKeepsTheMiddle() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        driver.document().navigator.centreOn(
            driver.scene().cardRect(driver.scene().boxOf(NodeId(90))).center());
        const QRectF area = driver.camera().visibleArea();
        driver.press(QKeySequence("F11"));
        QVERIFY(driver.camera().zoom() > 1.5);
        QVERIFY(QLineF(driver.camera().visibleArea().center(), area.center()).length() < 1);
        driver.press(QKeySequence("F11"));
        QVERIFY(QLineF(driver.camera().visibleArea().center(), area.center()).length() < 1);
        QCOMPARE(driver.camera().zoom(), 1.0);
    }

    void coloursCombineUnderOneLegend() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Relu(Conv)");
        Document& document = driver.document();
        QVERIFY(driver.all("legend").isEmpty());
        driver.trigger("colour-parameters");
        const auto isShaded = [&] {
            return !document.view.overlay().shading().boxes.empty() &&
                   !driver.all("shadingLegend", driver.find("legend")).isEmpty();
        };
        const auto inkOf = [&](NodeId node) { return document.view.highlight()->mark(node).ink; };
        const NodeId last = driver.model().nodes.back().id;

        document.part<PartitionSession>().addRule({PartFile::Table::Opcode, "Conv", "npu", 0});
        driver.trigger("partition");
        const Ink inkOfPart = inkOf(last);
        QVERIFY(isShaded() && inkOfPart >= Ink::Palette && legendOf(driver).contains("1 · npu"));

        document.misses.askAbout(nth(driver.model(), "Relu", 0));
        driver.settle();
        QVERIFY(isShaded() && inkOf(document.misses.shown()->blockedAt) == Ink::Fault &&
                inkOf(last) == inkOfPart);
        QVERIFY(legendOf(driver).contains("blocks it") && legendOf(driver).contains("1 · npu"));

        driver.trigger("step-through");
        QVERIFY(isShaded() && inkOf(last) == inkOfPart);
        QVERIFY(legendOf(driver).contains("fits so far") && !legendOf(driver).contains("blocks it"));

        driver.exporter().save(driver.exporter().prepare({.hasLegend = true}), PictureFormat::Svg,
                               scratchName("all.svg"));
        driver.settle();
        for (const char* key : {"being tried", "1 · npu", "no parameters"})
            QVERIFY2(readFile(scratchFile("all.svg")).find(key) != std::string::npos, key);

        driver.trigger("step-through");
        QVERIFY(inkOf(last) == inkOfPart && !legendOf(driver).contains("fits so far"));
    }
};

OPSCOPE_TEST(PlaceTest, QApplication)

} // namespace place_test

#include "place_test.moc"
