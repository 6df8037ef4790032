#include "core/compose/type_warnings.h"
#include "core/explain/explain.h"
#include "core/match/census.h"
#include "tests/core/random_patterns.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

namespace explain_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

Explanation explained(const Model& model, const std::string& text, NodeId node = {}) {
    const Query query = mustParse(text);
    return explain(Answer::run(model, query).value(), query, text, {node}).value();
}

QString pieceOf(const std::string& text, const NearMiss& miss) {
    const TextRange range = miss.piece.value_or(TextRange());
    return QString::fromStdString(text.substr(range.begin, range.end - range.begin));
}

/// 0 Div, 1 Erf, 2 Cast, 3 Add, and 4 Neg, which reads the Erf too.
ModelPtr halfAGelu() {
    ModelWriter writer;
    writer.input("x").weight("one", {}, {1});
    writer.node("Div", {"x", "one"}, {"d"});
    writer.node("Erf", {"d"}, {"e"});
    writer.node("Cast", {"e"}, {"c"});
    writer.node("Add", {"c", "one"}, {"a"});
    writer.node("Neg", {"e"}, {"n"});
    return writer.output("a").output("n").load();
}

void checkRandomExplanation() {
    const ModelPtr model = randomExpressions();
    const std::string text = "find " + randomPattern(3) + (below(3) == 0 ? " contained" : "");
    RC_LOG() << text;
    const auto isRoot = [&](const std::string& query, NodeId node) {
        const Answer answer = Answer::run(*model, mustParse(query)).value();
        return std::ranges::count(answer.matches()->list, node, &Match::root) > 0;
    };
    const Explanation all = explained(*model, text);
    for (const NearMiss& miss : all.misses) {
        RC_ASSERT(!isRoot(text, miss.root));
        RC_ASSERT(!miss.reason.empty());
        if (miss.fix)
            RC_ASSERT(isRoot(miss.fix->query, miss.root));
    }
    const Explanation one =
        explained(*model, text, model->nodes[below(static_cast<int>(model->nodes.size()))].id);
    RC_ASSERT(one.nodeMatches || !one.misses.empty());
}

std::vector<LibraryPattern> bundledLibrary() {
    return readLibrary(std::array{sourceFile("resources/patterns")});
}

} // namespace

class ExplainTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { seedProperties(500); }

    void missesAreNoMatchesAndFixesAdmitThem() { QVERIFY(rc::check(checkRandomExplanation)); }

    void namesTheNodeInTheWayAndOffersToAllowIt() {
        const ModelPtr model = halfAGelu();
        const std::string text = "find Add(Erf(Div($x, _)), 1)";
        const NearMiss miss = explained(*model, text).misses.at(0);
        QCOMPARE(miss.reason, "Add's input 0 is a Cast, where the pattern wants Erf");
        QCOMPARE(idsOf(*model, std::array{miss.root, miss.blockedAt}), "3 2");
        QCOMPARE(idsOf(*model, miss.matched), "0 1 3");
        QCOMPARE(pieceOf(text, miss), "Erf");
        QCOMPARE(miss.fix.value_or(Fix()).query, "find Add(Cast?(Erf(Div($x, _))), 1)");
    }

    void namesWhatKeepsAMatchFromBeingContained() {
        const ModelPtr model = halfAGelu();
        const std::string text = "find Add(Cast(Erf), 1) contained";
        const NearMiss miss = explained(*model, text).misses.at(0);
        QCOMPARE(miss.reason, "Erf's output is also read by Neg, so this match is not contained");
        QCOMPARE(model->idText(miss.blockedAt), "4");
        QCOMPARE(pieceOf(text, miss), "contained");
    }

    void explainsEveryKind_data() {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("piece");
        QTest::newRow("walk") << "from Div through Erf to Add" << "Erf";
        QTest::newRow("graph") << "graph a: Div, b: Erf, c: Add edges a -> b -> c" << "Add";
        QTest::newRow("repeat") << "repeat Add(Erf($r), 1) next $r" << "Erf";
        QTest::newRow("search") << "search users from Div exclude Cast" << "Cast";
    }

    void explainsEveryKind() {
        QFETCH(const QString, query);
        QFETCH(const QString, piece);
        const ModelPtr model = halfAGelu();
        const NearMiss miss = explained(*model, query.toStdString(), NodeId(2)).misses.at(0);
        QVERIFY2(mentions(miss.reason, "Cast"), miss.reason.c_str());
        QCOMPARE(model->idText(miss.blockedAt), "2");
        QCOMPARE(pieceOf(query.toStdString(), miss), piece);
    }

    void recursionMakesAMissNoCloser() {
        ModelWriter writer;
        writer.input("v0").node("Erf", {"v0"}, {"v1"});
        for (int node = 1; node < 10; ++node)
            writer.node("Relu", {"v" + std::to_string(node)}, {"v" + std::to_string(node + 1)});
        writer.node("Neg", {"v10"}, {"far"});
        writer.node("Erf", {"v0"}, {"e"});
        writer.node("Tanh", {"e"}, {"t"});
        writer.node("Cast", {"t"}, {"c"});
        writer.node("Neg", {"c"}, {"near"});
        const ModelPtr model = writer.load();
        const Explanation found = explained(*model, "let @deep = Erf | Relu(@deep) find Neg(Tanh(@deep))");
        QCOMPARE(model->idText(found.misses.at(0).blockedAt), "13");
    }

    void aMatchedNodeNeedsNoExcuse() {
        QVERIFY(explained(*halfAGelu(), "find Erf(Div)", NodeId(0)).nodeMatches);
    }

    void libraryPatternsAreDescribedAndGiveNoWarning() {
        const ModelPtr model = halfAGelu();
        const std::vector<LibraryPattern> library = bundledLibrary();
        QVERIFY(library.size() >= 20);
        for (const LibraryPattern& pattern : library) {
            const QueryFile file = pattern.file.value();
            QVERIFY2(!file.title.empty() && mentions(file.description, "\n"), pattern.name.c_str());
            QVERIFY2(unknownTypeWarnings(*model, mustParse(file.query)).empty(), pattern.name.c_str());
        }
    }

    void theLibraryLeavesOutAReductionThatIsBroadcastAlongOtherAxes() {
        const auto count = [](const char* name, const std::string& nodes) {
            writeFile(scratchFile("square.onnxtxt"),
                      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[4,4] x) => (float[4,4] y) "
                      "<float[1] tiny = {0.00001}> {" +
                          nodes + "}");
            return tallyOf(*mustLoad(scratchFile("square.onnxtxt")),
                           findPattern(bundledLibrary(), name).value())
                .value()
                .count;
        };
        const auto softmaxes = [&](const std::string& sum) {
            return count("written-out-softmax", "e = Exp(x) " + sum + " y = Div(e, s)");
        };
        QCOMPARE(softmaxes("s = ReduceSum<axes = [1]>(e)"), 1U);
        QCOMPARE(softmaxes("s = ReduceSum<axes = [1], keepdims = 0>(e)"), 0U);
        QCOMPARE(softmaxes("s = ReduceSum<axes = [0], keepdims = 0>(e)"), 1U);
        QCOMPARE(softmaxes("r = ReduceSum<axes = [1], keepdims = 0>(e) s = Unsqueeze<axes = [1]>(r)"), 1U);
        const auto norms = [&](const std::string& keeps) {
            return count("rms-norm", "q = Mul(x, x) m = ReduceMean<axes = [1], keepdims = " + keeps +
                                         ">(q) a = Add(m, tiny) r = Sqrt(a) y = Div(x, r)");
        };
        QCOMPARE(norms("1"), 1U);
        QCOMPARE(norms("0"), 0U);
    }

    void theLibraryKnowsTheSamples() {
        const std::vector<LibraryPattern> library = bundledLibrary();
        const auto count = [&](const char* model, const char* name) {
            return tallyOf(*mustLoad(modelPath(model)), findPattern(library, name).value()).value().count;
        };
        QCOMPARE(count("bert", "gelu"), 12U);
        QCOMPARE(count("bert", "Layer Norm"), 25U);
        QCOMPARE(count("llama_4_dynamo", "attention"), 4U);
        QCOMPARE(count("llama_4_dynamo", "rms-norm"), 9U);
        QCOMPARE(count("resnet50", "conv-bn"), 53U);
        QCOMPARE(count("resnet50", "attention"), 0U);
        QVERIFY(mentions(findPattern(library, "gelo").error().message, "gelu"));
    }
};

OPSCOPE_TEST(ExplainTest, NoApplication)

} // namespace explain_test

#include "explain_test.moc"
