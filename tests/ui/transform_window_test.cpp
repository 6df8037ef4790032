#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/form_driver.h"
#include "ui/transform/picture_view.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QDir>
#include <QLineEdit>
#include <QMessageBox>
#include <QTreeView>

namespace transform_window_test {

using namespace opscope;
using namespace opscope::testing;

class TransformWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void extractsAllMatchesOneMatchOrTheSelection() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Relu(Add)");
        driver.trigger("extract");
        const QAbstractItemModelTester tester(driver.find<QTreeView>("extractPorts")->model());
        QVERIFY(driver.label("extractSummary").startsWith("12 nodes"));
        driver.document().match.pickMatch(0);
        toggleBox(driver, "extractCurrent");
        QVERIFY(driver.label("extractSummary").startsWith("2 nodes · 2 inputs · 1 output · "));
        toggleBox(driver, "extractToInputs");
        QVERIFY(driver.label("extractSummary").startsWith("10 nodes · 1 input"));
        toggleBox(driver, "extractToInputs");

        driver.document().selection.choose(NodeId(0));
        driver.document().selection.toggle(NodeId(2));
        toggleBox(driver, "extractSelection");
        toggleBox(driver, "extractBetween");
        QVERIFY(rowsOf(driver, "extractPorts").last().startsWith("Output|/relu/Relu_output_0|float32[1,"));
        driver.click(driver.find("saveExtraction"));
        driver.answerFileDialog(scratchName("stem"));
        QCOMPARE(mustLoad(scratchFile("stem.onnx"))->nodes.size(), 3U);
        QVERIFY(driver.all("extractDialog").isEmpty());
    }

    void asksForATypeThatIsUnknown() {
        WindowDriver driver;
        driver.open(modelFile("awkward/no_value_info"), "find Relu");
        driver.trigger("extract");
        QVERIFY(driver.label("extractNotice").contains("rank of 'a' and 'b' is unknown"));
        const auto state = [&](const QString& type) {
            clickCell(driver, "extractPorts", 0, 2);
            fillIn(driver, driver.find<QLineEdit>({}, driver.find("extractPorts")), type);
        };
        state("float33");
        QVERIFY(driver.label("extractNotice").contains("float33"));
        QVERIFY(!driver.find("saveExtraction")->isEnabled());
        state("float32[batch,4]");
        driver.click(driver.find("saveExtraction"));
        driver.answerFileDialog(scratchName("relu"));
        const ModelPtr piece = mustLoad(scratchFile("relu.onnx"));
        QCOMPARE((*piece)[piece->mainGraph().inputs.at(0)].type.shape.value().at(1).size, 4);
    }

    void assignsByTypeQueryAndSelection() {
        WindowDriver driver;
        driver.open(modelFile("awkward/unnamed_nodes"), "find Relu(MatMul(input, _))");
        driver.trigger("partition");
        QCOMPARE(driver.label("partitionSummary"), "1 part");
        driver.click(driver.find("assignType"));
        tickRow(driver, "operatorTypes", "MatMul|2");
        driver.find<QDialog>("typeChoice")->accept();
        driver.settle();
        QCOMPARE(driver.label("partitionSummary"), "4 parts · 3 tensors cross · 48 bytes");
        driver.click(driver.find("assignQuery"));
        QCOMPARE(rowsOf(driver, "partitionParts"), QStringList({"1 · npu|3|1|1", "2 · cpu|1|1|1"}));
        QCOMPARE(rowsOf(driver, "partitionCrossings"), QStringList{"c|1 → 2|16 bytes"});
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(2)).ink, paletteInk(0));
        QCOMPARE(driver.document().view.highlight()->mark(NodeId(3)).ink, paletteInk(1));

        driver.document().selection.choose(NodeId(3));
        driver.click(driver.find("assignSelection"));
        QCOMPARE(rowsOf(driver, "partitionParts"), QStringList{"1 · npu|4|1|1"});
        clickCell(driver, "partitionRules", 2, 0);
        driver.click(driver.find("removeRule"));
        fillIn(driver, driver.find<QLineEdit>("partitionBackends"), "cpu, dsp");

        driver.click(driver.find("saveRules"));
        driver.answerFileDialog(scratchName("mine"));
        QCOMPARE(readFile(scratchFile("mine.part")),
                 "[partition]\nbackends=cpu,dsp\ndefault=cpu\ncomply=opcode\n\n[OPCODE]\nMatMul=dsp\n\n"
                 "[QUERY]\ndsp=find Relu(MatMul(input, _))\n");
        QVERIFY(QDir().mkdir(scratchName("parts")));
        driver.click(driver.find("saveParts"));
        driver.answerFileDialog(scratchName("parts"));
        QCOMPARE(mustLoad(scratchFile("parts/unnamed_nodes.00001_dsp.onnx"))->nodes.size(), 3U);
        QCOMPARE(QDir(scratchName("parts")).entryList(QDir::Files).size(), 4);
    }

    void closedGroupsTellTheirParts() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "find Softmax");
        driver.trigger("partition");
        driver.click(driver.find("assignQuery"));
        const Scene& scene = *driver.document().view.scene();
        const Overlay overlay(scene, *driver.document().view.highlight());
        QStringList badges;
        for (std::uint32_t box = 0; box < scene.diagram().boxes.size(); ++box) {
            QCOMPARE(overlay.box(box).heldMatches, 0U);
            for (const Overlay::Badge& badge : overlay.badges(box))
                badges << badge.text;
        }
        QVERIFY(badges.contains("1 · cpu"));
        QCOMPARE(badges.count("3 parts"), 12);
    }

    void rulesComeFromAFileAndOutlastTheModel() {
        writeFile(scratchFile("relu.part"), "[partition]\nbackends=a,b\ndefault=a\n[OPCODE]\nRelu=b\n");
        writeFile(scratchFile("bad.part"), "[partition]\nbackends=a\ndefault=a\n[OPCODE]\nRelu=b\n");
        WindowDriver driver;
        driver.window.open({scratchName("relu.part"), modelFile("awkward/unnamed_nodes")});
        driver.settle();
        QVERIFY(driver.label("partitionSummary").startsWith("4 parts"));
        driver.document().revisions.open(modelFile("resnet_small"));
        driver.settle();
        QVERIFY(driver.label("partitionSummary").startsWith("27 parts"));
        driver.open(scratchName("bad.part"));
        QVERIFY(driver.label("partitionNotice").contains("'b' is not among the backends"));
        QVERIFY(!driver.find("saveParts")->isEnabled() && driver.document().view.highlight()->isEmpty());
    }

    void rewritesOneOrAllAndUndoes() {
        WindowDriver driver;
        driver.open(modelFile("llama_4_dynamo"));
        driver.trigger("rewrite");
        driver.chooseFromButton(driver.find("readyRules"), {"Fuse SiLU"});
        driver.click(driver.find("nextRewrite"));
        QCOMPARE(driver.label("rewritePosition"), "Match 2 of 4");
        QVERIFY(driver.find<PictureView>("rewriteBefore")->scene() &&
                driver.find<PictureView>("rewriteAfter")->scene());
        driver.click(driver.find("applyToOne"));
        QCOMPARE(countOf(driver.model(), "QuickGelu"), 1);
        QVERIFY(std::ranges::find(driver.model().nodes, "QuickGelu", &Node::type)->scope.find("layers.1") !=
                std::string::npos);
        QCOMPARE(driver.window.windowTitle(), "llama_4_dynamo.onnx* – Opscope");
        driver.click(driver.find("applyToAll"));
        QCOMPARE(countOf(driver.model(), "QuickGelu"), 4);

        driver.click(driver.find("undoRewrite"));
        driver.trigger("undo");
        QCOMPARE(countOf(driver.model(), "QuickGelu"), 0);
        QCOMPARE(driver.window.windowTitle(), "llama_4_dynamo.onnx – Opscope");
        driver.click(driver.find("redoRewrite"));
        driver.click(driver.find("saveRewritten"));
        driver.answerFileDialog(scratchName("fused"));
        QCOMPARE(countOf(*mustLoad(scratchFile("fused.onnx")), "QuickGelu"), 1);
        QVERIFY(driver.window.close());
    }

    void groupsStayAsTheyWereFolded() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "find Softmax($a) replace Relu($a)");
        const auto foldOf = [&](const std::string& name) {
            const std::vector<Group>& groups = driver.document().revisions.current()->outline.groups;
            return driver.document()
                .view.settings()
                .folding[std::ranges::find(groups, name, &Group::name)->id];
        };
        driver.trigger("rewrite");
        driver.click(driver.find("nextRewrite"));
        driver.click(driver.find("applyToAll"));
        QCOMPARE(countOf(driver.model(), "Relu"), 12);
        QCOMPARE(foldOf("layer.1"), Fold::Open);
        QCOMPARE(foldOf("layer.2"), Fold::Closed);
    }

    void aRefusedRuleChangesNothing() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Relu($a) replace Gelu($a)");
        const RevisionPtr revision = driver.document().revisions.current();
        driver.trigger("rewrite");
        QCOMPARE(driver.find<QPlainTextEdit>("queryEditor", driver.find("rewriteDialog"))->toPlainText(),
                 "find Relu($a) replace Gelu($a)");
        QVERIFY(driver.label("rewriteNotice").contains("needs opset 20"));
        QVERIFY(!driver.find("applyToOne")->isEnabled());
        driver.document().query.edit("find Relu($a) replace Relu($a)");
        driver.settle();
        driver.click(driver.find("applyToAll"));
        QVERIFY(driver.label("rewriteNotice").contains("never settles"));
        QCOMPARE(driver.document().revisions.current(), revision);
    }

    void asksBeforeARewriteIsLost() {
        WindowDriver driver;
        const auto rewrite = [&] {
            driver.trigger("rewrite");
            driver.click(driver.find("applyToAll"));
            driver.find("rewriteDialog")->close();
        };
        driver.open(modelFile("resnet_small"), "find Relu($a) replace Elu($a)");
        rewrite();
        driver.trigger("reload");
        answer(driver, QMessageBox::Cancel);
        QCOMPARE(countOf(driver.model(), "Elu"), 13);
        driver.trigger("reload");
        answer(driver, QMessageBox::Discard);
        QVERIFY(!driver.document().undo.canUndo() && countOf(driver.model(), "Elu") == 0);

        std::filesystem::copy_file(modelPath("resnet_small"), scratchFile("moving.onnx"));
        driver.open(scratchName("moving.onnx"), "find Relu($a) replace Elu($a)");
        rewrite();
        // The weights are read when they are saved, so this makes the first attempt fail.
        std::filesystem::rename(scratchFile("moving.onnx"), scratchFile("moved.onnx"));
        QVERIFY(!driver.window.close());
        answer(driver, QMessageBox::Save);
        driver.answerFileDialog(scratchName("rewritten"));
        QVERIFY(driver.window.isVisible() && driver.label("bannerText").contains("oving.onnx"));
        std::filesystem::rename(scratchFile("moved.onnx"), scratchFile("moving.onnx"));
        QVERIFY(!driver.window.close());
        answer(driver, QMessageBox::Save);
        driver.answerFileDialog(scratchName("rewritten"));
        QVERIFY(!driver.window.isVisible());
        QCOMPARE(countOf(*mustLoad(scratchFile("rewritten.onnx")), "Elu"), 13);
    }
};

OPSCOPE_TEST(TransformWindowTest, QApplication)

} // namespace transform_window_test

#include "transform_window_test.moc"
