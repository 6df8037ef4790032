#include "core/explain/explain.h"
#include "core/report/json_report.h"
#include "core/report/text_report.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

#include <map>

namespace near_miss_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

Explanation explained(const Model& model, const std::string& text, const ExplainOptions& options = {}) {
    const Query query = mustParse(text);
    return explain(Answer::run(model, query).value(), query, text, options).value();
}

ModelPtr modelOf(const std::string& nodes) {
    writeFile(scratchFile("made.onnxtxt"),
              "<ir_version: 8, opset_import: [\"\" : 20]> g (float[4,4] x) => (float[4,4] y) "
              "<float[1] one = {1}, float[4,4] w = {1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1}, int64[1] zero = {0}, "
              "int64[1] two = {2}, int64[1] four = {4}> {" +
                  nodes + "}");
    return mustLoad(scratchFile("made.onnxtxt"));
}

std::size_t matchCount(const Model& model, const std::string& text) {
    return Answer::run(model, mustParse(text)).value().count();
}

} // namespace

class NearMissTest : public QObject {
    Q_OBJECT

private slots:
    void aPlaceThatMatchesIsNoNearMiss() {
        const ModelPtr bert = mustLoad(modelPath("bert"));
        for (const char* name : {"fuse-layer-norm", "layer-norm", "attention", "gelu"}) {
            QVERIFY(matchCount(*bert, libraryText(name)) > 0);
            QCOMPARE(explained(*bert, libraryText(name)).total, 0U);
        }
        // The shorter alternative fails `where` at a node that the longer one has matched.
        const ModelPtr model = modelOf("e = Erf(x) r = Relu(e) y = Neg(r)");
        QCOMPARE(explained(*model, "find Neg(Relu(Erf)) | Relu(Erf) where Neg").total, 0U);
    }

    void aReasonNamesOneConditionAndItsValue_data() {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("reason");
        QTest::addColumn<QString>("fixed");
        QTest::newRow("guard") << "find Relu[fan_in == 1 and fan_out > 2 and domain == '']"
                               << "Relu fails “fan_out > 2”, as fan_out is 1"
                               << "find Relu[fan_in == 1 and domain == '']";
        QTest::newRow("closest alternative")
            << "find Relu[((Conv and fan_in == 1) or (Relu and fan_out == 3)) and fan_in == 1]"
            << "Relu fails “fan_out == 3”, as fan_out is 1" << "find Relu[fan_in == 1]";
        QTest::newRow("negation") << "find Relu[fan_in == 1 and (not (Conv or fan_out == 1))]"
                                  << "Relu fails “not fan_out == 1”, as fan_out is 1"
                                  << "find Relu[fan_in == 1]";
        QTest::newRow("chain") << "find Relu[0 < fan_in < fan_out]"
                               << "Relu fails “fan_in < fan_out”, as fan_in is 1 and fan_out is 1"
                               << "find Relu";
        QTest::newRow("unknown") << "find Relu[attr.alpha > 0]"
                                 << "Relu fails “attr.alpha > 0”, as attr.alpha is unknown" << "find Relu";
        QTest::newRow("requirement")
            << "find Relu($a) where require($a.rank > 0 and $a.rank == 4, 'no image')"
            << "The pattern matches, but fails “$a.rank == 4”, as $a.rank is 2 (no image)" << "find Relu($a)";
        QTest::newRow("start") << "from Erf and fan_out == 2 to Neg"
                               << "Erf is not a start: it fails “fan_out == 2”, as fan_out is 1"
                               << "from Erf to Neg";
        QTest::newRow("relay")
            << "from Erf through Conv or (Relu and fan_out == 2) to Neg"
            << "The step from Erf to Relu is refused by the relay “fan_out == 2”, as fan_out is 1"
            << "";
        QTest::newRow("end") << "from Erf through Relu to Neg and fan_out == 2"
                             << "Neg is not an end: it fails “fan_out == 2”, as fan_out is 0"
                             << "from Erf through Relu to Neg";
        QTest::newRow("graph")
            << "graph a: Erf and fan_in == 1, b: Relu edges a -> b"
            << "All edges are there, but this is an Erf, where 'a' wants “fan_in == 1”, as fan_in is 0"
            << "graph a: Erf, b: Relu edges a -> b";
        QTest::newRow("search")
            << "search users from Erf exclude Conv or (Relu and fan_out < 2)"
            << "Relu is reached, but “exclude” applies because of “fan_out < 2”, as fan_out is 1"
            << "";
    }

    void aReasonNamesOneConditionAndItsValue() {
        QFETCH(const QString, query);
        QFETCH(const QString, reason);
        QFETCH(const QString, fixed);
        const NearMiss miss =
            explained(*modelOf("e = Erf(x) r = Relu(e) y = Neg(r)"), query.toStdString()).misses.at(0);
        QCOMPARE(QString::fromStdString(miss.reason), reason);
        if (!fixed.isEmpty())
            QCOMPARE(QString::fromStdString(miss.fix.value_or(Fix()).query), fixed);
    }

    void anOperatorThatIsAlreadyFusedIsSaidToBe() {
        const ModelPtr model = modelOf("g = Gelu(x) s = Softmax(g) y = Sub(s, x)");
        for (const std::string& text :
             {libraryText("fuse-gelu"), std::string("find Add(Erf(Div), 1)"),
              std::string("find Softmax(Mul(_, Add(Erf, 1)))"), std::string("from Div to Erf"),
              std::string("graph a: Erf, b: Add edges a -> b")}) {
            const NearMiss miss = explained(*model, text).misses.at(0);
            QCOMPARE(miss.reason, "Gelu is already fused: it computes a GELU in one operator");
            QVERIFY(miss.isFused && miss.blockedAt == NodeId(0));
        }
        QCOMPARE(explained(*model, "find Add($a, Neg($b)) replace Sub($a, $b)").misses.at(0).reason,
                 "Sub is already fused: it is what this rule makes");
        QCOMPARE(explained(*model, "find Relu(Conv(Erf, ...))").total, 0U);
    }

    void looseOnesAreToldOnlyWhenAskedFor() {
        const ModelPtr llama = mustLoad(modelPath("llama_4_dynamo"));
        for (const char* name : {"gelu", "mish", "conv-bn", "hard-swish", "layer-norm"})
            QCOMPARE(explained(*llama, libraryText(name)).total, 0U);
        const NodeId mul = std::ranges::find(llama->nodes, "Mul", &Node::type)->id;
        QVERIFY(!explained(*llama, libraryText("mish"), {mul}).misses.empty());

        const ModelPtr model = modelOf("e = Erf(x) y = Relu(e)");
        QCOMPARE(explained(*model, "find Relu(Tanh)").total, 0U);
        QCOMPARE(explained(*model, "find Relu(Tanh(Erf))").total, 1U);

        const ModelPtr longer = modelOf("e = Erf(x) n = Neg(e) y = Relu(n)");
        QCOMPARE(explained(*longer, "graph a: Erf, b: Tanh edges a -> b").total, 0U);
        QCOMPARE(explained(*longer, "graph a: Erf, b: Relu edges a -> b").misses.at(0).blockedAt.index, 1U);
    }

    void equalOnesAreGathered() {
        const ModelPtr bert = mustLoad(modelPath("bert"));
        const std::string text = "find Add(Erf(Mul), 1) | Softmax[name == 'none']";
        const Explanation found = explained(*bert, text, {.most = 5});
        QCOMPARE(found.total, 24U);
        QCOMPARE(found.misses.size(), 5U);
        QCOMPARE(found.groups.size(), 2U);
        QCOMPARE(found.groups[0].members.size(), 12U);
        QCOMPARE(found.groups[1].admittedCount(), 12U);

        const Answer answer = Answer::run(*bert, mustParse(text)).value();
        const std::string report = explanationText(answer, text, found);
        QVERIFY2(mentions(report, "24 near misses of 2 kinds") && mentions(report, "11 more"),
                 report.c_str());
        const std::string json = explanationJson(answer, text, found);
        QVERIFY2(mentions(json, R"("near_miss_count":24)") && mentions(json, R"("count":12)"), json.c_str());
    }

    void inputsInTheOtherOrderAreOfferedAsAFix() {
        const NearMiss swapped =
            explained(*modelOf("e = Erf(x) y = Sub(one, e)"), "find Sub(Erf($a),  1)").misses.at(0);
        QCOMPARE(swapped.reason, "Sub's inputs 0 and 1 are in the other order: [1], then an Erf");
        QCOMPARE(swapped.fix.value_or(Fix()).query, "find Sub(1,  Erf($a))");

        const ModelPtr both = modelOf("e = Erf(x) s = Sub(one, e) t = Erf(s) y = Sub(t, one)");
        const std::string either =
            explained(*both, "find Sub(Erf, 1)").misses.at(0).fix.value_or(Fix()).query;
        QCOMPARE(either, "find (Sub(Erf, 1) | Sub(1, Erf))");
        QCOMPARE(matchCount(*both, either), 2U);

        const ModelPtr three = modelOf("c = IsNaN(x) e = Erf(x) y = Where(c, one, e)");
        QCOMPARE(explained(*three, "find Where(_, Erf, const)").misses.at(0).fix.value_or(Fix()).query,
                 "find Where(_, const, Erf)");
    }

    void aGatedMlpHasTwoProjections() {
        const std::string text = libraryText("gated-mlp");
        const std::string halves = "p = MatMul(x, w) g = Slice(p, zero, two) u = Slice(p, two, four) ";
        QCOMPARE(matchCount(*modelOf(halves + "s = Sigmoid(g) a = Mul(g, s) m = Mul(a, u) y = MatMul(m, w)"),
                            text),
                 1U);
        QCOMPARE(matchCount(*modelOf(halves + "a = Gelu(g) m = Mul(u, a) y = MatMul(m, w)"), text), 1U);
        QCOMPARE(matchCount(*modelOf("p = Gemm(x, w) s = Sigmoid(p) a = Mul(p, s) y = Gemm(a, w)"), text),
                 0U);
        QCOMPARE(
            matchCount(
                *modelOf("p = Gemm(x, w) c = Cast<to = 1>(p) s = Sigmoid(c) a = Mul(p, s) y = Gemm(a, w)"),
                text),
            0U);

        const std::map<fs::path, std::size_t> counts{
            {"bert", 0},     {"gpt2", 0}, {"llama_4_dynamo", 4}, {"llama_80", 80}, {"llama_cache", 4},
            {"mixtral", 16}, {"unet", 4}};
        for (const fs::path& path : allModels()) {
            if (const auto known = counts.find(path.stem()); known != counts.end())
                QCOMPARE(matchCount(*mustLoad(path), text), known->second);
        }
    }
};

OPSCOPE_TEST(NearMissTest, NoApplication)

} // namespace near_miss_test

#include "near_miss_test.moc"
