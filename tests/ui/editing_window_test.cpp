#include "core/io/save_model.h"
#include "tests/runner/runner.h"
#include "tests/support/model_checks.h"
#include "tests/support/random_edits.h"
#include "tests/support/runtime.h"
#include "tests/ui/form_driver.h"

#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QListWidget>

namespace editing_window_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QStringList stepsIn(WindowDriver& driver) {
    const auto* list = driver.window.findChild<QListWidget*>("steps");
    QStringList steps;
    for (int row = 0; row < list->count(); ++row)
        steps << list->item(row)->text();
    return steps;
}

void apply(WindowDriver& driver, const std::vector<Edit>& edits) {
    driver.document().editor.apply(edits);
    driver.settle();
}

/// As a right click on the item would.
void chooseFor(WindowDriver& driver, const Item& item, const QString& entry) {
    driver.document().selection.choose(item);
    driver.settle();
    driver.window.commands().popUp({Context::Selection}, {});
    WindowDriver::chooseFromMenu(entry);
    driver.settle();
}

NodeId firstOf(const Model& model, std::string_view type) {
    return std::ranges::find(model.nodes, type, &Node::type)->id;
}

} // namespace

class EditingWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void aPanelsCommandBringsItFromBehindATabBeforeItHidesIt() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        const auto* dock = driver.find<QDockWidget>("historyDock");
        QVERIFY(!dock->isHidden() && dock->visibleRegion().isEmpty());
        driver.trigger("historyDock-toggle");
        QVERIFY(!dock->visibleRegion().isEmpty());
        driver.trigger("historyDock-toggle");
        QVERIFY(dock->isHidden());
    }

    void contextMenusEditOneNodeOrAllMatches() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Relu");
        chooseFor(driver, firstOf(driver.model(), "Relu"), "Bypass");
        QCOMPARE(countOf(driver.model(), "Relu"), 12);
        chooseFor(driver, firstOf(driver.model(), "Relu"), "Bypass All Matches");
        QCOMPARE(countOf(driver.model(), "Relu"), 0);
        chooseFor(driver, driver.model().nodes.at(0).outputs.at(0), "Make It the Only Output");
        QCOMPARE(driver.model().nodes.size(), 1U);
        QCOMPARE(stepsIn(driver), QStringList({"1. Bypass '/relu/Relu'", "2. Bypass find Relu",
                                               "3. Set the outputs to '/conv1/Conv_output_0'"}));
    }

    void theInspectorEditsNamesAttributesAndSizes() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find BatchNormalization");
        const NodeId norm = firstOf(driver.model(), "BatchNormalization");
        chooseFor(driver, norm, "Edit Name and Attributes…");
        const QPoint place = driver.pointAt(norm);
        fillIn(driver, driver.find<QLineEdit>("edit-attribute-epsilon"), "small");
        QVERIFY(driver.label("editError").endsWith("takes a number, and not 'small'."));
        QVERIFY(!driver.document().revisions.hasEdits());
        toggleBox(driver, "editAllMatches");
        fillIn(driver, driver.find<QLineEdit>("edit-attribute-epsilon"), "0.5");
        QCOMPARE(driver.document().selection.currentItem(), Item(norm));
        QVERIFY((driver.pointAt(norm) - place).manhattanLength() <= 2);
        QCOMPARE(driver.find<QLineEdit>("edit-attribute-epsilon")->text(), "0.5");

        chooseFor(driver, driver.model().mainGraph().inputs.at(0), "Rename in the Model…");
        fillIn(driver, driver.find<QLineEdit>("edit-name"), "<b>x");
        fillIn(driver, driver.find<QLineEdit>("edit-type"), "float32[N,3,32,32]");
        QCOMPARE(typeNamed(driver.model(), "144"), "float32 N×10");
        driver.trigger("convert-opset");
        fillIn(driver, driver.find<QLineEdit>("edit-size-N"), "4");
        QCOMPARE(typeNamed(driver.model(), "144"), "float32 4×10");
        QCOMPARE(stepsIn(driver), QStringList({"1. Set epsilon = 0.5 on find BatchNormalization",
                                               "2. Rename 'image' to '<b>x'",
                                               "3. Set <b>x = float32[N,3,32,32]", "4. Set N = 4"}));
    }

    void anyStepIsUndoneUnlessALaterOneNeedsIt() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        apply(driver, {Rename{"image", "x"}, Bypass{"find Relu"}, SetSizes{{{"x[0]", 2}}}});
        driver.window.docks().bringUp("historyDock");
        driver.find<QListWidget>("steps")->setCurrentRow(0);
        driver.click(driver.find("undoStep"));
        QVERIFY(driver.label("bannerText").contains("would break step 2 (Set x[0] = 2)"));
        driver.find<QListWidget>("steps")->setCurrentRow(1);
        driver.click(driver.find("undoStep"));
        QCOMPARE(stepsIn(driver), QStringList({"1. Rename 'image' to 'x'", "2. Set x[0] = 2"}));
        QCOMPARE(countOf(driver.model(), "Relu"), 13);
        driver.trigger("undo");
        QCOMPARE(stepsIn(driver).size(), 3);
        QCOMPARE(countOf(driver.model(), "Relu"), 0);
    }

    void savedStepsReplayOrNameTheOneThatDoesNot() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        apply(driver, {Rename{"image", "x"}, Bypass{"find BatchNormalization"}});
        driver.trigger("save-steps");
        driver.answerFileDialog(scratchName("mine"));
        driver.open(modelFile("resnet_small_folded"));
        driver.trigger("replay-steps");
        driver.answerFileDialog(scratchName("mine.opsteps"));
        QVERIFY(driver.label("bannerText").startsWith("Step 2 (Bypass find BatchNormalization)"));
        QVERIFY(!driver.document().revisions.isModified());
        driver.window.open({modelFile("resnet50"), scratchName("mine.opsteps")});
        driver.settle();
        QCOMPARE(driver.document().revisions.history().steps.size(), 2U);
    }

    void aReloadOffersTheStepsAgain() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        apply(driver, {Rename{"image", "x"}});
        driver.trigger("reload");
        answer(driver, QMessageBox::Discard);
        QVERIFY(stepsIn(driver).isEmpty());
        driver.click(driver.find("retry"));
        QCOMPARE(stepsIn(driver), QStringList{"1. Rename 'image' to 'x'"});
    }

    void undoingRandomStepsGivesTheSource() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small_functions"));
        must(saveModel(driver.document().revisions.model(), scratchFile("source.onnx")));
        std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a failure has to come again.
        for (int step = 0; step < 40; ++step) {
            const std::size_t made = driver.document().revisions.history().steps.size();
            driver.document().selection.choose(ValueId(random() % driver.model().values.size()));
            driver.trigger("edit-item");
            if (made > 0 && step % 5 == 4)
                driver.document().editor.takeBack(random() % made);
            else
                driver.document().editor.apply({randomEdit(driver.model(), random)});
            driver.settle();
        }
        QVERIFY(driver.document().revisions.history().steps.size() > 5);
        while (driver.document().undo.canUndo())
            driver.trigger("undo");
        QVERIFY(!driver.document().revisions.isModified() && stepsIn(driver).isEmpty());
        must(saveModel(driver.document().revisions.model(), scratchFile("undone.onnx")));
        QVERIFY(readFile(scratchFile("undone.onnx")) == readFile(scratchFile("source.onnx")));
    }

    void verifyOpensTheComparisonAtTheFirstDivergence() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        apply(driver, {Rename{"image", "x"}});
        driver.trigger("verify");
        QCOMPARE(driver.label("verification"), "Verified: 1 output is equal.");
        apply(driver, {ApplyRule{"find Relu($a) replace Cos($a)", {.only = NodeId(5)}}});
        QVERIFY(driver.all("verification").isEmpty());
        driver.trigger("verify");
        QVERIFY(driver.label("verification")
                    .endsWith("the first node that diverges is Relu '/layer1/layer1.0/relu/Relu' (node 5)."));
        QVERIFY(driver.document().beside && driver.find("divergence"));
        QCOMPARE(driver.model()[selectedNode(driver.document())].type(), "Cos");
        QCOMPARE(selectedNode(*driver.document().beside), NodeId(5));
    }

    void aRuleThatNeedsANewerOpsetOffersToConvert() {
        WindowDriver driver;
        driver.open(modelFile("bert"), QString::fromStdString(libraryText("fuse-layer-norm")));
        driver.trigger("rewrite");
        QVERIFY(!driver.find("applyToAll")->isEnabled());
        QCOMPARE(driver.find<QAbstractButton>("convertFirst")->text(), "&Convert to Opset 17 First");
        driver.click(driver.find("convertFirst"));
        driver.click(driver.find("applyToAll"));
        QCOMPARE(countOf(driver.model(), "LayerNormalization"), 25);
        QVERIFY(driver.all("convertFirst").isEmpty());
    }

    void aCutsPortsAreUntickedRenamedAndRetyped() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "from id in {'0', '1', '2', '3'} through none");
        driver.trigger("extract");
        tickRow(driver, "extractPorts", "Output|/layer1", false);
        QVERIFY(driver.label("extractSummary").startsWith("3 nodes · 1 input · 1 output"));
        for (const auto& [row, column, text] :
             {std::tuple(0, 1, "pixels"), {0, 2, "float16[2,3,32,32]"}, {1, 1, "features"}}) {
            clickCell(driver, "extractPorts", row, column);
            fillIn(driver, driver.find<QLineEdit>({}, driver.find("extractPorts")), text);
        }
        toggleBox(driver, "extractOpen");
        driver.click(driver.find("saveExtraction"));
        driver.answerFileDialog(scratchName("ports"));
        QCOMPARE(driver.window.tabs().count(), 2);
        QCOMPARE(typeNamed(driver.model(), "pixels"), "float16 2×3×32×32");
        QVERIFY(typeNamed(driver.model(), "features").starts_with("float32 2×"));
    }

    void aCutAtAWireIsVerifiedAndGetsTestData() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        chooseFor(driver, driver.model().nodes.at(4).outputs.at(0), "Cut Here: Extract What Lies Before…");
        QVERIFY(driver.label("extractSummary").startsWith("5 nodes · 1 input · 1 output"));
        QCOMPARE(rowsOf(driver, "extractPorts").size(), 2);
        toggleBox(driver, "extractVerify");
        toggleBox(driver, "extractTestData");
        fs::create_directory(scratchFile("report"));
        driver.click(driver.find("saveExtraction"));
        driver.answerFileDialog(scratchName("report/model"));
        QVERIFY(fs::exists(scratchFile("report/model.onnx")) &&
                fs::exists(scratchFile("report/test_data_set_0/output_0.pb")));
    }

    void aPartitionTakesSeveralTypesAndKeepsShapesOutOfTheCrossings() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        driver.trigger("partition");
        driver.click(driver.find("assignType"));
        for (const char* type : {"MatMul|", "Add|", "Reshape|"})
            tickRow(driver, "operatorTypes", type);
        driver.find<QDialog>("typeChoice")->accept();
        driver.settle();
        QCOMPARE(rowsOf(driver, "partitionRules").size(), 3);
        const auto crossingsWith = [&](int choice) {
            emit driver.find<QComboBox>("partitionShapes")->activated(choice);
            driver.settle();
            return rowsOf(driver, "partitionCrossings").size();
        };
        QVERIFY(crossingsWith(0) > crossingsWith(1));
        QVERIFY(crossingsWith(1) >= crossingsWith(2));
        toggleBox(driver, "colourByBackend");
        for (const Node& node : driver.model().nodes) {
            if (node.type() == "MatMul" || node.type() == "Softmax")
                QCOMPARE(driver.document().view.highlight()->mark(node.id).ink,
                         paletteInk(node.type() == "MatMul" ? 1 : 0));
        }
    }
};

OPSCOPE_TEST(EditingWindowTest, QApplication)

} // namespace editing_window_test

#include "editing_window_test.moc"
