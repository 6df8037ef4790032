#include "core/match/answer.h"
#include "core/operations/write_search.h"
#include "core/report/json_report.h"
#include "core/report/text_report.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

namespace feeds_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

ModelPtr modelOf(const std::string& text) {
    writeFile(scratchFile("feeds.onnxtxt"),
              R"(<ir_version: 8, opset_import: ["" : 13, "local" : 1]> )" + text);
    return mustLoad(scratchFile("feeds.onnxtxt"));
}

/// 0 Split, 1 Relu, 2 Add. The input `kept` is an output too.
ModelPtr forked() {
    return modelOf(
        "g (float[4] a, float[2] b, float[2] kept) => (float[2] left, float[2] right, float[2] kept) "
        "{ p, q = Split(a) left = Relu(p) right = Add(b, q) }");
}

ValueId valueCalled(const Model& model, std::string_view name) {
    return std::ranges::find(model.values, name, &Value::name)->id;
}

/// "0 1 | a b": the nodes, and the inputs or outputs.
QString reachOf(const Model& model, const std::string& text) {
    const Answer answer = Answer::run(model, mustParse(text)).value();
    QString reach = idsOf(model, answer.nodes()) + " |";
    for (const ValueId end : answer.cone()->ends)
        reach += ' ' + QString::fromStdString(model[end].name);
    return reach.trimmed();
}

QString reachOf(const Model& model, const SearchStarts& starts, Direction direction) {
    return reachOf(model, writeSearch(model, starts, direction).value());
}

QString reachOfValue(const Model& model, std::string_view name, Direction direction) {
    return reachOf(model, {.values = {valueCalled(model, name)}}, direction);
}

} // namespace

class FeedsTest : public QObject {
    Q_OBJECT

private slots:
    void aSearchKnowsTheInputsOrOutputsThatItReaches() {
        const ModelPtr model = forked();
        QCOMPARE(reachOf(*model, "search linked from Add"), "2 0 | a b");
        QCOMPARE(reachOf(*model, "search linked from Add stop Split"), "2 0 | b");
        QCOMPARE(reachOf(*model, "search scoped from Relu"), "1 2 0 | a b kept");
        QCOMPARE(reachOf(*model, "search users from Split hide Relu"), "0 2 | left right");
        QCOMPARE(reachOf(*model, "search users from Split exclude Relu"), "0 2 | right");

        const Answer answer = Answer::run(*model, mustParse("search linked from Add")).value();
        QVERIFY(mentions(answerText(answer), "Reaches 2 of the model's 3 inputs\n  a  float32 4\n"));
        QVERIFY(mentions(answerJson(answer, ""), R"("model_inputs":["a","b"])"));
    }

    void aValueFeedsOnlyItsOwnReaders() {
        const ModelPtr model = forked();
        QCOMPARE(reachOfValue(*model, "q", Direction::Down), "2 | right");
        QCOMPARE(reachOfValue(*model, "q", Direction::Up), "0 | a");
        QCOMPARE(reachOfValue(*model, "left", Direction::Up), "1 0 | a");
        QCOMPARE(reachOfValue(*model, "left", Direction::Down), "| left");
    }

    void anInputFeedsAnOutputDirectly() {
        const ModelPtr model = forked();
        QCOMPARE(reachOfValue(*model, "kept", Direction::Down), "| kept");
        QCOMPARE(reachOfValue(*model, "kept", Direction::Up), "| kept");
        QCOMPARE(reachOf(*model, {{NodeId(1)}, {valueCalled(*model, "kept")}}, Direction::Down),
                 "1 | left kept");
    }

    void aGroupIsAskedForByItsScope() {
        const ModelPtr model = mustLoad(modelPath("resnet_small"));
        std::vector<NodeId> layer;
        for (const Node& node : model->nodes) {
            if (node.scope.starts_with("/layer1/"))
                layer.push_back(node.id);
        }
        QCOMPARE(writeSearch(*model, {.groups = {layer}}, Direction::Up).value(),
                 "search linked from scope.startswith('/layer1/')");
        layer.resize(2);
        QVERIFY(mentions(writeSearch(*model, {.groups = {layer}}, Direction::Up).value(), "id in {"));
    }

    void theWayLeadsOutOfAFunction() {
        const ModelPtr model =
            modelOf(R"(g (float[2] a, float[2] b) => (float[2] y, float[2] z) { y, z = local.Pair(a, b) }
                       <domain: "local", opset_import: ["" : 13]>
                       Pair (a, second) => (u, v) { u = Relu(a) v = Neg(second) })");
        QCOMPARE(reachOf(*model, {{NodeId(2)}}, Direction::Up), "fn0/1 | b");
        QCOMPARE(reachOf(*model, {{NodeId(2)}}, Direction::Down), "fn0/1 | z");
        // The function has an `a` of its own.
        QCOMPARE(reachOfValue(*model, "a", Direction::Down), "0 | y z");
    }

    void theWayLeadsIntoAndOutOfABody() {
        const ModelPtr model = modelOf(R"(g (int64 n, bool c, float[2] a, float[2] b) => (float[2] y) {
            y = Loop(n, c, a) <body = round (int64 i, bool go, float[2] s) => (bool on, float[2] t) {
                on = Identity(go) r = Relu(b) t = Add(s, r) }> })");
        QCOMPARE(reachOf(*model, {{NodeId(2)}}, Direction::Up), "0/body/1 | b");
        QVERIFY(reachOf(*model, {{NodeId(3)}}, Direction::Up).endsWith("| n c a b"));
        QCOMPARE(reachOfValue(*model, "b", Direction::Down), "0 0/body/1 0/body/2 | y");
    }
};

OPSCOPE_TEST(FeedsTest, NoApplication)

} // namespace feeds_test

#include "feeds_test.moc"
