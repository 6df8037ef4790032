#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/support/runtime.h"
#include "tests/ui/window_driver.h"
#include "ui/run/measure_session.h"

#include <QListWidget>
#include <QSignalSpy>
#include <QTextBrowser>

namespace run_window_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QString embedder() {
    return QString::fromStdString(sourceFile("resources/lessons/11-hunting-a-nan/embedder.onnx"));
}

QString writeModel(const std::string& graph) {
    writeFile(scratchFile("running.onnxtxt"), "<ir_version: 8, opset_import: [\"\": 15]>" + graph);
    return scratchName("running.onnxtxt");
}

QString inspected(WindowDriver& driver) {
    return driver.find<QTextBrowser>("inspector")->toPlainText().remove(QChar(0x200b)).simplified();
}

QString labelOn(const Document& document, NodeId node) {
    return document.view.overlay().shading().boxes.at(document.view.scene()->boxOf(node)).label;
}

void clickRow(WindowDriver& driver, const char* name, int row) {
    auto* list = driver.find<QListWidget>(name);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(row)).center());
    driver.settle();
}

void compareWith(WindowDriver& driver, const QString& path) {
    driver.trigger("compare-file");
    driver.answerFileDialog(path);
    driver.settle();
}

/// Where a node's box stands in its canvas, from the middle of the top.
QPoint placeOf(const Document& document, NodeId node) {
    const QRectF card = document.view.scene()->cardRect(document.view.scene()->boxOf(node));
    const Camera& camera = document.navigator.camera();
    return (camera.toScreen({card.center().x(), card.top()}) - QPointF(camera.screenCentre().x(), 0))
        .toPoint();
}

} // namespace

class RunWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void aNanIsHunted() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        driver.open(embedder(), "find Relu[v.run.absmax == 0]");
        Document& document = driver.document();
        QVERIFY(!document.revisions.measured().run && document.match.whyNothing().contains("Run Model"));
        driver.trigger("run");
        QCOMPARE(idsOf(driver.model(), document.match.answer()->nodes()), "10");
        QVERIFY(driver.scene().composition().cards[driver.scene().boxOf(NodeId(12))].shape.text.endsWith(
            "[all NaN]"));
        driver.click(driver.find("goToNan"));
        QVERIFY(selectedNode(document) == NodeId(12));
        QVERIFY(document.view.highlight()->mark(NodeId(12)).ink == Ink::Fault &&
                document.view.highlight()->mark(NodeId(15)).ink == Ink::Relay);

        document.selection.choose(driver.model().nodes[3].outputs[0]);
        driver.settle();
        QVERIFY2(inspected(driver).contains("36 elements") && inspected(driver).contains("Maximum 1"),
                 qPrintable(inspected(driver)));
        driver.trigger("save-tensor");
        driver.answerFileDialog(scratchName("softmax.npy"));
        QCOMPARE(std::filesystem::file_size(scratchFile("softmax.npy")), 128U + 36 * 4);
    }

    void aClickOnARangeSelectsItsValue() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        driver.open(writeModel("g (float[4] x) => (float[4] y) { a = Neg(x) y = Exp(a) }"));
        driver.trigger("run");
        const std::uint32_t box = driver.scene().boxOf(NodeId(0));
        const QRectF range =
            driver.scene().axisRect(box, driver.scene().composition().cards[box].shape.range.value());
        QTest::mouseClick(&driver.canvas(), Qt::LeftButton, {},
                          driver.camera().toScreen(range.center()).toPoint());
        QVERIFY(driver.document().selection.currentItem() == Item(driver.model().nodes[0].outputs[0]));
    }

    void aSlowBlockIsRanked() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Relu(Add)");
        driver.trigger("time");
        QVERIFY(driver.document().view.highlight()->mark(NodeId(1)).isGrouped &&
                labelOn(driver.document(), NodeId(1)).endsWith("s"));
        QVERIFY(driver.label("rankingSum").endsWith("100%"));
        driver.click(driver.find("rankMatches"));
        QVERIFY(driver.label("rankingSum").startsWith("6 rows, together"));
        driver.click(driver.find("rankGroups"));
        clickRow(driver, "ranking", 0);
        QVERIFY(std::holds_alternative<GroupId>(driver.document().selection.currentItem()) &&
                inspected(driver).contains("Takes"));
        driver.click(driver.find("saveRanking"));
        driver.answerFileDialog(scratchName("slow.csv"));
        QVERIFY(mentions(readFile(scratchFile("slow.csv")), "what,where,run.microseconds,ids\n"));
    }

    void aFailingNodeIsSelectedAndACancelledRunLosesNothing() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        driver.open(
            writeModel("g (float[n] x) => (float[5] y) <int64[1] s = {5}> { a = Neg(x) y = Reshape(a, s) }"));
        Document& document = driver.document();
        const QSignalSpy failures(&document.notices, &Notices::failed);
        document.revisions.setSize("n", 5);
        driver.trigger("run");
        const std::shared_ptr<const Run> first = document.revisions.measured().run;
        document.revisions.setSize("n", 3);
        driver.trigger("run");
        QVERIFY(selectedNode(document) == NodeId(1) &&
                failures.at(0).at(0).toString().contains("'a' float32[3]"));
        document.revisions.setSize("n", 5);
        document.part<MeasureSession>().run();
        driver.click(driver.find("cancelWork"));
        QVERIFY(first && document.revisions.measured().run == first && failures.size() == 1);
    }

    void measurementsOfAnEarlierRevisionAreStale() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        Document& document = driver.document();
        writeFile(scratchFile("cycles.csv"), "name,cycles\n/conv1/Conv,10\n/fc/Gemm,32\n");
        driver.trigger("import-data");
        driver.answerFileDialog(scratchName("cycles.csv"));
        QCOMPARE(labelOn(document, NodeId(51)), "32");
        QCOMPARE(driver.label("rankingSum"), "2 rows, together 42");
        document.revisions.push(must(PreparedEdit::make(
            document.revisions.base(), std::array<Edit, 1>{ApplyRule{"find Relu($x) replace Elu($x)"}}, {})));
        driver.settle();
        QVERIFY(driver.label("runVerdict").startsWith("Stale") &&
                document.view.overlay().shading().boxes.empty());
        document.undo.undo();
        driver.settle();
        QVERIFY(!driver.label("runVerdict").startsWith("Stale"));
        QCOMPARE(labelOn(document, NodeId(51)), "32");
    }

    void twoModelsStayInStep() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "find Softmax");
        compareWith(driver, modelFile("bert_ort_fused"));
        Document& own = driver.document();
        Document& other = *own.beside;
        const Comparison& comparison = *own.revisions.measured().comparison;
        QCOMPARE(other.match.answer()->count(), 12U);
        QVERIFY(driver.find<QListWidget>("regions")->item(5)->text() ==
                "12 × Add, Div, Erf, Add, Mul, Mul became BiasGelu");
        clickRow(driver, "regions", 5);
        clickRow(driver, "regions", 5);
        QVERIFY(own.selection.selectedNodes() == comparison.regions[5].places[1].a &&
                other.selection.selectedNodes() == comparison.regions[5].places[1].b);
        QCOMPARE(labelOn(own, selectedNode(own)), "removed");
        QCOMPARE(labelOn(other, selectedNode(other)), "added");

        const NodeId softmax = other.match.answer()->nodes().at(7);
        const NodeId partner = comparison.partnersInA[softmax.index];
        other.selection.choose(softmax);
        other.view.reveal({softmax});
        driver.settle();
        QVERIFY(selectedNode(own) == partner && own.view.scene()->diagram().hasOwnBox(partner));
        other.navigator.zoomAt(other.navigator.camera().screenCentre(), 1.25);
        QCOMPARE(own.navigator.camera().zoom(), other.navigator.camera().zoom());
        QVERIFY((placeOf(own, partner) - placeOf(other, softmax)).manhattanLength() < 3);
        other.selection.choose(comparison.regions[5].places[0].b[0]);
        driver.settle();
        QVERIFY2(inspected(driver).startsWith("BiasGelu In bert_ort_fused.onnx"),
                 qPrintable(inspected(driver)));

        driver.exporter().save(driver.exporter().prepare({.scope = FigureOptions::Scope::VisiblePart}),
                               PictureFormat::Svg, scratchName("both.svg"));
        driver.settle();
        QVERIFY(mentions(readFile(scratchFile("both.svg")), ">bert_ort_fused.onnx<"));
        driver.click(driver.find("stopComparing"));
        QVERIFY(!own.beside && driver.all("otherCanvas").isEmpty() &&
                own.view.overlay().shading().boxes.empty());
    }

    void twoOverviewsAreSeenWholeAndClearOfTheirLegends() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small_folded"));
        driver.document().view.setOverview(true);
        compareWith(driver, modelFile("resnet_small_qdq"));
        driver.settle();
        for (Document* side : {&driver.document(), driver.document().beside.data()}) {
            const Canvas& canvas = side->part<Canvas>();
            const QRectF picture = side->navigator.camera().transform().mapRect(side->view.scene()->bounds());
            QVERIFY(side->view.isOverview() && QRectF(canvas.rect()).contains(picture));
            QVERIFY(picture.bottom() < canvas.findChild<QWidget*>("legend")->y());
        }
    }

    void anErrorHasOneColourOnBothSidesAndEqualIsNotUnknown() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        const auto model = [](const std::string& last) {
            return "g (float[8] x) => (float[8] y) { a = Abs(x) " + last + " }";
        };
        writeFile(scratchFile("later.onnxtxt"),
                  "<ir_version: 8, opset_import: [\"\": 15]>" + model("b = Cos(a) c = Sin(b) y = Exp(c)"));
        driver.open(writeModel(model("b = Tanh(a) y = Exp(b)")));
        compareWith(driver, scratchName("later.onnxtxt"));
        driver.click(driver.find("compareValues"));
        driver.settle();
        const auto levelOn = [](const Document& document, int node) {
            return document.view.overlay()
                .shading()
                .boxes.at(document.view.scene()->boxOf(NodeId(node)))
                .level;
        };
        const Document& later = *driver.document().beside;
        QCOMPARE(labelOn(later, NodeId(0)), "equal");
        QVERIFY(levelOn(later, 0) == 0 && levelOn(later, 1) == Shading::nothing);
        QVERIFY(levelOn(later, 3) >= 0 && levelOn(later, 3) == levelOn(driver.document(), 2));
    }

    void aNewRunDropsTheValuesThatWereComparedOnOtherInputs() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        driver.open(modelFile("resnet_small_folded"));
        compareWith(driver, modelFile("resnet_small_qdq"));
        driver.click(driver.find("compareValues"));
        Document& document = driver.document();
        QVERIFY(document.beside->revisions.measured().run && !driver.all("errorChart").isEmpty());
        document.part<MeasureSession>().changeOptions([](RunOptions& options) { options.feed.seed = 1; });
        driver.trigger("run");
        driver.window.docks().bringUp("compareDock");
        driver.settle();
        QVERIFY(!document.revisions.measured().measurements.errors && driver.all("errorChart").isEmpty());
        QVERIFY(!document.beside->revisions.measured().run);
        QCOMPARE(document.beside->view.overlay().shading().title, "Differences");
    }

    void aReloadIsComparedWithWhatWasThere() {
        WindowDriver driver;
        const auto model = [](const std::string& alpha, const std::string& weight) {
            return writeModel("g (float[2] x) => (float[2] y) <float[2] w = {1, " + weight +
                              "}> { a = Mul(x, w) y = Elu<alpha = " + alpha + ">(a) }");
        };
        driver.open(model("0.5", "2"));
        QVERIFY(!driver.window.commands().action("compare-earlier").isEnabled());
        model("0.25", "3");
        driver.trigger("reload");
        driver.trigger("compare-earlier");
        driver.settle();
        QCOMPARE(driver.label("diffCounts"), "2 changed");
        QVERIFY(driver.find("otherCanvas")->x() < driver.canvas().x());
        driver.document().selection.choose(NodeId(1));
        QVERIFY2(inspected(driver).contains("alpha before 0.5 after 0.25"), qPrintable(inspected(driver)));
        driver.document().selection.choose(NodeId(0));
        QVERIFY2(inspected(driver).contains("before float32 2 = [1, 2] after float32 2 = [1, 3]"),
                 qPrintable(inspected(driver)));
        driver.trigger("reload");
        QVERIFY(!driver.document().beside);
    }

    void theLayerThatQuantizationHurtsMostIsFound() {
        OPSCOPE_NEEDS_RUNTIME();
        WindowDriver driver;
        driver.open(modelFile("resnet_small_qdq"));
        driver.open(modelFile("resnet_small_folded"));
        driver.window.docks().bringUp("compareDock");
        driver.chooseFromButton(driver.find("compareTab"), {"resnet_small_qdq.onnx"});
        driver.click(driver.find("compareValues"));
        const Document& document = driver.document();
        driver.click(driver.find("goToDivergence"));
        QVERIFY(selectedNode(document) == document.revisions.measured().values->firstDivergence);
        QVERIFY(labelOn(document, selectedNode(document)).endsWith(" dB"));
        driver.click(driver.find("goToNoisiest"));
        const auto ownNoise = [&](const std::optional<ValueError>& error) {
            return error ? error->ownSnrDecibels : 1000;
        };
        const auto& errors = *document.revisions.measured().measurements.errors;
        QCOMPARE(ownNoise(errors[driver.model()[selectedNode(document)].outputs[0].index]),
                 ownNoise(std::ranges::min(errors, {}, ownNoise)));
        driver.click(driver.find("saveChart"));
        driver.answerFileDialog(scratchName("error.pdf"));
        QVERIFY(readFile(scratchFile("error.pdf")).starts_with("%PDF"));
        driver.trigger("compare-optimized");
        driver.settle();
        QVERIFY(driver.label("titleAfter").contains("optimized") && driver.all("errorChart").isEmpty());
    }
};

OPSCOPE_TEST(RunWindowTest, QApplication)

} // namespace run_window_test

#include "run_window_test.moc"
