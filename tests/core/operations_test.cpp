#include "core/operations/edit_model.h"
#include "core/operations/explain_answer.h"
#include "core/operations/find_rewrites.h"
#include "core/operations/match_query.h"
#include "core/operations/picking.h"
#include "core/operations/plan_extraction.h"
#include "core/operations/plan_partition.h"
#include "core/operations/take_census.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

namespace operations_test {

using namespace opscope;
using namespace opscope::testing;

class OperationsTest : public QObject {
    Q_OBJECT

    const ModelPtr model_ = modelOf("a=Relu(x) b=Sigmoid(a) c=Identity(a) y=Add(b,c)").load();
    const AnalysesPtr analyses_ = Analyses::of(model_);

private slots:
    void aQueryComesFromAnySource() {
        writeFile(scratchFile("my-sum.opq"), "from Relu to Add up");
        const std::vector folders{scratchFile("my-sum.opq").parent_path()};
        for (const QuerySource& source : std::vector<QuerySource>{
                 QueryAsText{"from Relu to Add up"}, QueryInFile{scratchFile("my-sum.opq")},
                 QueryInLibrary{"My Sum", folders},
                 QueryAsPredicates{{"sp", "Relu"}, {}, {"ep", "Add"}, Direction::Up}})
            QVERIFY(must(resolveQuery(source)).query == mustParse("from Relu to Add up"));
        QCOMPARE(must(resolveQuery(QueryAsPredicates{{"sp", "Relu"}, {}, {"ep", "None"}})).source,
                 "from Relu");
        QVERIFY(faultOf(resolveQuery(QueryAsPredicates{{"sp", "Relu"}, {"rp", "("}}))
                    .starts_with("in rp, line 1"));
        QVERIFY(
            faultOf(resolveQuery(QueryInLibrary{"sun", folders, "Try again."})).ends_with("? Try again."));
    }

    void aWalkComesInStages() {
        QString stages;
        const auto note = [&](const Matched& soFar) {
            stages += soFar.pathIndex ? "paths" : (soFar.acceptance ? "counts " : "nodes ");
        };
        const Matched matched =
            must(matchQuery(analyses_, mustParse("from Relu to Add"), {true, true, 1, note}).result);
        QCOMPARE(stages, "nodes counts paths");
        QCOMPARE(matched.pathIndex->count().digits(), "2");
        QCOMPARE(matched.firstPaths.size(), 1U);
        QCOMPARE(matched.whyEmpty, "");
        QVERIFY(!matchQuery(analyses_, mustParse("from Relu to Add")).result->pathIndex);

        std::stop_source stop;
        const MatchOptions stopsEarly{.countsAccepted = true, .onStage = [&](auto&) { stop.request_stop(); }};
        QCOMPARE(
            matchQuery(analyses_, mustParse("from Relu"), stopsEarly, {stop.get_token()}).result.error().kind,
            Error::Kind::Cancelled);
    }

    void anEmptyWalkSaysWhy() {
        const auto [matched, warnings] =
            matchQuery(analyses_, mustParse("from Relu to Ad"), {.explainsEmpty = true});
        QCOMPARE(matched->whyEmpty, "End accepts no node.");
        QVERIFY(warnings.size() == 1 && warnings[0].range == TextRange({13, 15}));
    }

    void wordsPickAMatchOrANode() {
        const Answer answer = must(Answer::run(analyses_, mustParse("from Relu to Add")));
        const PickedMatch second = must(pickMatch(answer, "2", "k"));
        QVERIFY(second.place == 1);
        QCOMPARE(idsOf(*model_, second.nodes), "0 2 3");
        QCOMPARE(faultOf(pickMatch(answer, "3", "k")), "k 3 is past the last path, which is number 2");
        QVERIFY(faultOf(pickMatch(answer, "0", "k")).starts_with("k takes a whole number"));
        QCOMPARE(must(nodeCalled(*model_, "#2")).index, 2U);
    }

    void aNodeIsExplainedByIdOrName() {
        const GivenQuery query = must(resolveQuery(QueryAsText{"find Sigmoid(Relu)"}));
        const Answer answer = must(Answer::run(analyses_, query.query));
        QVERIFY(explainAnswer(answer, query, {NodeId(1)}).result->nodeMatches);
        QCOMPARE(explainAnswer(answer, query, {"2"}).result->misses.at(0).root.index, 2U);
        QVERIFY(mentions(faultOf(explainAnswer(answer, query, {"nobody"}).result), "'nobody'"));
    }

    void aCensusGoesOnPastAFaultyPattern() {
        const std::vector<LibraryPattern> library{{"broken", "broken.opq", QueryFile{.query = "find ("}},
                                                  {"readers", {}, QueryFile{.query = "find op(Relu)"}}};
        const std::vector<Result<Tally>> tallies = must(takeCensus(analyses_, library));
        QVERIFY(faultOf(tallies.at(0)).starts_with("broken.opq, line 1"));
        QCOMPARE(tallies.at(1)->count, 2U);
        std::stop_source stop;
        QVERIFY(
            !takeCensus(analyses_, library, {[&](auto&&...) { stop.request_stop(); }}, {stop.get_token()}));
    }

    void aStatedTypeServesOnlyAnOpenPort() {
        ModelWriter writer = modelOf("a=Mystery(x) y=Relu(a)");
        writer.proto().mutable_graph()->mutable_node(0)->set_domain("com.vendor");
        const ModelPtr model = writer.load();
        const std::vector nodes{NodeId(1)};
        const ExtractionPlan bare = must(planExtraction(model, nodes));
        QVERIFY(bare.openPorts.contains("a") && isOpenPort(bare.submodel.inputs.at(0)) && !bare.footprint);

        const ValueType type = tensorType(ElementType::Float32, {7});
        const ExtractionPlan stated =
            must(planExtraction(model, nodes, {.typesIfOpen = {{"a", type}, {"x", type}}, .measures = true}));
        QVERIFY(stated.openPorts.contains("a") && stated.submodel.inputs.at(0).type == type);
        QVERIFY(untypedValues(stated.submodel.blueprint).empty() && stated.footprint->bytes > 0);
    }

    void aPartitionTakesOtherBackendsAndReadsCosts() {
        const PartFile rules{.backends = {"cpu"},
                             .defaultBackend = "cpu",
                             .rules = {{PartFile::Table::Query, "find Relu[v.bytes == 16]", "npu"}}};
        QVERIFY(faultOf(planPartition(model_, rules, {.rulesName = "mine"}).result).starts_with("mine: "));
        const PartitionPlan plan = must(
            planPartition(model_, rules,
                          {.backends = {{std::string("npu"), std::string("dsp")}}, .defaultBackend = "dsp"})
                .result);
        QCOMPARE(plan.partition.parts.size(), 2U);
        QCOMPARE(plan.partition.parts[0].backend + plan.partition.parts[1].backend, "npudsp");
    }

    void aRewriteReadsCostsAndTellsWhatBecameOfTheNodes() {
        const std::string rule = "find {Identity, Idle}($a) where $a.bytes == 16 replace $a";
        QCOMPARE(findRewrites(model_, mustParse(rule)).result->list.size(), 1U);
        const EditOutcome outcome = editModel({model_}, std::array<Edit, 1>{ApplyRule{rule}});
        const Edited& rewritten = *outcome.result->steps.at(0);
        QCOMPARE(wiringOf(*rewritten.model()), "a=Relu(x) b=Sigmoid(a) y=Add(b,a)");
        QCOMPARE(rewritten.correspondence.of(NodeId(3)).index, 2U);
        QCOMPARE(rewritten.summary, "Replaced 1 match: from 4 nodes to 3");
        QVERIFY(mentions(outcome.warnings.at(0).message, "'Idle'"));
        QVERIFY(!findRewrites(model_, mustParse("find Identity")).result);
    }

    void aRewriteSaysWhenFreezingMayHelp() {
        ModelWriter writer = modelOf("a=Add(x,w) y=Relu(a)");
        const ModelPtr model = writer.weight("w", {1}, {0}).input("w", {1}).load();
        const std::string rule = "find Add($a, 0) replace $a";
        QVERIFY(applyEdit(model, ApplyRule{rule})->freezingMayHelp);
        QVERIFY(mentions(findRewrites(model, mustParse(rule)).warnings.at(0).message, variableReason));
        QCOMPARE(findRewrites(model, mustParse(rule), {.freezesInputs = true}).result->list.size(), 1U);

        const std::vector<QueryFile> rules = rulesAmong(std::vector<LibraryPattern>{
            {"sums", {}, QueryFile{.query = "find Add"}}, {"drop-zero", {}, QueryFile{.query = rule}}});
        QVERIFY(rules.size() == 1 && rules[0].title == "drop-zero");
    }
};

OPSCOPE_TEST(OperationsTest, NoApplication)

} // namespace operations_test

#include "operations_test.moc"
