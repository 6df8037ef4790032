#include "tests/cli/program.h"
#include "tests/runner/runner.h"

#include <QJsonArray>

namespace blocks_command_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Layers of a Softmax and four Relus. Gives the file's name.
QString layeredModel(int layers) {
    constexpr int perLayer = 5;
    QString text = R"(<ir_version: 8, opset_import: ["": 15]> g (float[2] v0) => (float[2] v%1) {)";
    text = text.arg(layers * perLayer);
    for (int node = 0; node < layers * perLayer; ++node)
        text +=
            QString(" v%1 = %2 (v%3)").arg(node + 1).arg(node % perLayer == 0 ? "Softmax" : "Relu").arg(node);
    QString name = QString("layers%1.onnxtxt").arg(layers);
    writeFile(scratchFile(name.toStdString()), text.toStdString() + " }");
    return name;
}

} // namespace

class BlocksCommandTest : public QObject {
    Q_OBJECT

private slots:
    void textIndentsNestedBlocks() {
        const Outcome outcome = run({"blocks", layeredModel(3)});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.output, "layers3.onnxtxt: 2 repeated blocks\n"
                                 "  3 × Softmax, Relu: 5 nodes each, from nodes 0, 5, 10\n"
                                 "    12 × Relu: 1 node each, from nodes 1, 2, 3, …\n");
    }

    void jsonHasIdsAndAQueryThatFindsThem() {
        const QJsonObject told = run({"blocks", layeredModel(3), "--json"}).json();
        QCOMPARE(told["model"].toString(), "layers3.onnxtxt");
        const QJsonObject block = told["blocks"][0].toObject();
        QCOMPARE(block["instances"][1].toArray(), QJsonArray({"5", "6", "7", "8", "9"}));
        QCOMPARE(run({"match", layeredModel(3), "-q", block["query"].toString(), "--count"}).output, "3\n");
    }

    void theStatusTellsWhetherAnyModelHasBlocks() {
        writeFile(
            scratchFile("single.onnxtxt"),
            R"(<ir_version: 8, opset_import: ["": 15]> g (float[2] x) => (float[2] y) { y = Relu (x) })");
        const Outcome none = run({"blocks", "single.onnxtxt"});
        QCOMPARE(none.output, "single.onnxtxt: no repeated blocks\n");
        QCOMPARE(none.status, 1);
        const Outcome both = run({"blocks", "single.onnxtxt", layeredModel(2), "--json"});
        QCOMPARE(both.status, 0);
        QCOMPARE(both.json(0).value("blocks"), QJsonValue(QJsonArray()));
        QCOMPARE(both.json(1).value("blocks")[0]["instances"].toArray().size(), 2);
        QCOMPARE(run({"blocks", "missing.onnx"}).status, 2);
    }
};

OPSCOPE_TEST(BlocksCommandTest, QCoreApplication)

} // namespace blocks_command_test

#include "blocks_command_test.moc"
