#include "tests/cli/program.h"
#include "tests/runner/runner.h"

#include <QRegularExpression>

namespace blocks_picture_test {

using namespace opscope::testing;

namespace {

/// Empty if the command fails.
QString svgOf(const std::string& model, const QStringList& options) {
    const Outcome outcome = run(QStringList{"render", modelFile(model), "-o", "picture.svg"} + options);
    return outcome.status == 0 ? QString::fromStdString(readFile(scratchFile("picture.svg"))) : QString();
}

qsizetype timesWritten(const QString& svg, const QString& text) {
    return svg.count('>' + text + "</text>");
}

} // namespace

class BlocksPictureTest : public QObject {
    Q_OBJECT

private slots:
    void infoSumsTheArchitectureUp() {
        const QString layers = "12 × (attention, LayerNorm, MLP with GELU)";
        QVERIFY(run({"info", modelFile("bert")}).output.contains(layers));
        QCOMPARE(run({"info", modelFile("bert"), "--json"}).json()["summary"],
                 "embedding, LayerNorm, " + layers);
    }

    void patternsAreFoldedByName() {
        const QString two = svgOf("bert", {"--fold", "gelu,attention"});
        QCOMPARE(timesWritten(two, "GELU"), 12);
        QCOMPARE(timesWritten(two, "Attention"), 12);
        QCOMPARE(timesWritten(two, "Erf"), 0);
        QCOMPARE(timesWritten(two, "Sqrt"), 25);
        QCOMPARE(timesWritten(svgOf("bert", {"--fold", "known"}), "Layer normalization"), 25);
        QCOMPARE(timesWritten(svgOf("resnet50", {"--fold", "known"}), "Conv + BatchNorm"), 53);
        const Outcome unknown = run({"render", modelFile("bert"), "--fold", "gelo", "-o", "picture.svg"});
        QCOMPARE(unknown.status, 2);
        QVERIFY(unknown.errors.contains("did you mean 'gelu'"));
    }

    void matchesOfAnyQueryAreFolded() {
        QCOMPARE(timesWritten(svgOf("bert", {"--fold-matches", "-p", "gelu"}), "GELU"), 12);
        QCOMPARE(timesWritten(svgOf("bert", {"--fold-matches", "find Erf(Div)"}), "Match 12"), 1);
        QCOMPARE(timesWritten(svgOf("bert", {"--fold-matches", "-q", "from Div through Erf to Add"}), "Erf"),
                 0);
        QCOMPARE(run({"render", modelFile("bert"), "-o", "picture.svg", "--fold-matches"}).status, 2);
    }

    void quantizersGoIntoTheWires() {
        const QString svg = svgOf("resnet_small_qdq", {"--hide-qdq"});
        QVERIFY(timesWritten(svg, "Conv") > 0);
        QVERIFY(!svg.contains("uantizeLinear<"));
        QVERIFY(svg.contains(QRegularExpression("via u?int8")));
    }

    void theOverviewIsDrawnOnlyWhenAsked() {
        QCOMPARE(timesWritten(svgOf("bert", {}), "×12"), 0);
        const QString svg = svgOf("bert", {"--overview", "-p", "layer-norm"});
        QCOMPARE(timesWritten(svg, "×12"), 1);
        QCOMPARE(timesWritten(svg, "12 matches"), 2);
    }
};

OPSCOPE_TEST(BlocksPictureTest, QCoreApplication)

} // namespace blocks_picture_test

#include "blocks_picture_test.moc"
