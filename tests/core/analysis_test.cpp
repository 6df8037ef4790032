#include "core/analysis/on_demand.h"
#include "core/analysis/quantities.h"
#include "core/check/diagnosis.h"
#include "core/explain/explain.h"
#include "core/match/census.h"
#include "core/match/find.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/report/field_cell.h"
#include "core/report/field_columns.h"
#include "core/trace/plain_english.h"
#include "core/trace/trace_state.h"
#include "tests/runner/runner.h"
#include "tests/support/text_models.h"

#include <future>
#include <latch>

namespace analysis_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// With n rows, node 0 does 6n multiply-adds and node 2 does 3n.
const std::string twoLayers = R"(
    g (float[n,2] x) => (float[n,1] y) <float[2,3] v = {1,2,3,4,5,6}, float[3,1] w = {1,2,3}> {
        a = MatMul(x, v)
        b = Relu(a)
        y = MatMul(b, w)
    })";

QString found(const AnalysesPtr& analyses, const std::string& query) {
    return idsOf(*analyses->model(), Answer::run(analyses, mustParse(query)).value().nodes());
}

QString satisfying(const AnalysesPtr& analyses, const std::string& predicate) {
    return found(analyses, "from " + predicate + " through none");
}

Control stoppedControl() {
    const std::stop_source source;
    source.request_stop();
    return {source.get_token()};
}

/// Asks for the costs on a thread of its own, and holds that thread within the computation.
class HeldAsker {
public:
    explicit HeldAsker(const AnalysesPtr& analyses) {
        const auto hold = [this](std::string_view /*stage*/, double /*fraction*/) {
            std::call_once(once_, [this] { isWithin_.count_down(); });
            mayGoOn_.wait();
        };
        result_ = std::async(std::launch::async,
                             [this, analyses, hold] { return analyses->costs({stop_.get_token(), hold}); });
        isWithin_.wait();
    }

    void cancel() { stop_.request_stop(); }

    Result<std::shared_ptr<const Costs>> finish() {
        mayGoOn_.count_down();
        return result_.get();
    }

private:
    std::once_flag once_;
    std::latch isWithin_{1};
    std::latch mayGoOn_{1};
    std::stop_source stop_;
    std::future<Result<std::shared_ptr<const Costs>>> result_;
};

} // namespace

class AnalysisTest : public QObject {
    Q_OBJECT

    AnalysesPtr sized(std::int64_t rows = 10) const { return Analyses::of(atSizes(model_, {{"n", rows}})); }

    const ModelPtr model_ = modelOfText(twoLayers);

private slots:
    void anAnalysisIsMadeOnceAndKept() {
        const AnalysesPtr analyses = sized();
        QVERIFY(!analyses->costsIfReady());
        QCOMPARE(analyses->costs(stoppedControl()).error().kind, Error::Kind::Cancelled);
        QVERIFY(!analyses->costsIfReady());
        const std::shared_ptr<const Costs> costs = analyses->costs().value();
        QVERIFY(analyses->costsIfReady() == costs && analyses->costs().value() == costs);
        QVERIFY(!analyses->diagnosisIfReady());
    }

    void threadsThatAskAtOnceComputeOnce() {
        const AnalysesPtr analyses = sized();
        HeldAsker first(analyses);
        auto second = std::async(std::launch::async, [&] { return analyses->costs(); });
        const bool wasReady = analyses->costsIfReady() != nullptr;
        const std::shared_ptr<const Costs> costs = first.finish().value();
        QVERIFY(!wasReady && second.get().value() == costs);
    }

    void aCancelledWaiterLeavesAtOnce() {
        const AnalysesPtr analyses = sized();
        HeldAsker first(analyses);
        std::stop_source stop;
        auto second = std::async(std::launch::async, [&] { return analyses->costs({stop.get_token()}); });
        stop.request_stop();
        const bool hasLeft = !second.get();
        QVERIFY(first.finish() && hasLeft);
    }

    void aWaiterTakesOverFromACancelledMaker() {
        const AnalysesPtr analyses = sized();
        HeldAsker first(analyses);
        auto second = std::async(std::launch::async, [&] { return analyses->costs(); });
        first.cancel();
        QVERIFY(!first.finish());
        QCOMPARE(second.get().value()->runs[2].multiplyAdds.number(), 30);
    }

    void whatIsNoVerdictIsNotKept() {
        OnDemand<int> number;
        const auto ask = [&](const std::function<Result<int>()>& make) {
            return number.get({}, make, [](const int& made) { return made > 0; });
        };
        QVERIFY(!ask([] { return failure("no answer"); }));
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, ask([]() -> int { throw std::bad_alloc(); }).value());
        QCOMPARE(*ask([] { return 0; }).value(), 0);
        QVERIFY(!number.ifReady());
        QCOMPARE(*ask([] { return 1; }).value(), 1);
        QCOMPARE(*ask([] { return 2; }).value(), 1);
    }

    void aQueryComputesOnlyWhatItReads() {
        const AnalysesPtr analyses = sized();
        QCOMPARE(satisfying(analyses, "outputs[0].rank == 2"), "0 1 2");
        QVERIFY(!analyses->costsIfReady());

        const Query query = mustParse("from cost.parameters > 0 to outputs[0].bytes > 0");
        std::stop_source stop;
        int reports = 0;
        const Control cancelsAtOnce{stop.get_token(), [&](auto...) { stop.request_stop(); }};
        QCOMPARE(Answer::run(analyses, query, cancelsAtOnce).error().kind, Error::Kind::Cancelled);
        QVERIFY(!analyses->costsIfReady());
        const Control counts{
            {}, [&](std::string_view stage, double) { reports += stage == "Inferring shapes" ? 1 : 0; }};
        QVERIFY(Answer::run(analyses, query, counts) && Answer::run(analyses, query, counts));
        QCOMPARE(reports, 1);
    }

    void costsAreUnknownWhileASizeIsFree() {
        const AnalysesPtr free = Analyses::of(model_);
        QCOMPARE(satisfying(free, "cost.parameters == 6 and inputs[1].bytes == 24"), "0");
        QCOMPARE(satisfying(free, "known(cost.multiply_adds)"), "1");
        QCOMPARE(satisfying(free, "known(outputs[0].bytes)"), "");
        QVERIFY(mentions(Answer::run(free, mustParse("find MatMul[cost.multiply_adds > 0]"))->whyIncomplete(),
                         "free size"));
        QCOMPARE(satisfying(sized(), "x.cost.multiply_adds == 30 and outputs[0].bytes == 40"), "2");
        QCOMPARE(satisfying(sized(100'000'001), "cost.multiply_adds == 300000003"), "2");
        QCOMPARE(satisfying(sized(100'000'001), "cost.multiply_adds == 300000004"), "");
    }

    void aCallCostsWhatItsFunctionDoes() {
        const AnalysesPtr calls = Analyses::of(modelOfText(R"(
            g (float[1,2] p, float[5,2] q, float[n,2] r) => (y) <float[2,2] w = {1,2,3,4}> {
                a = local.Twice(p, w)
                b = local.Twice(q, w)
                y = local.Mixed(p, r, w)
            }
            <domain: "local", opset_import: ["": 15]>
            Twice (x, w) => (y) { h = MatMul(x, w) y = MatMul(h, w) }
            <domain: "local", opset_import: ["": 15]>
            Mixed (p, r, w) => (y) { h = MatMul(p, w) k = MatMul(r, w) y = Add(h, k) })"));
        QCOMPARE(satisfying(calls, "cost.multiply_adds in {8, 40} and cost.parameters == 4"), "0 1");
        QCOMPARE(satisfying(calls, "cost.multiply_adds == 24"), "fn0/0 fn0/1");
        QCOMPARE(satisfying(calls, "not known(cost.multiply_adds)"), "2 fn1/1");
        // Within a function that is called at two sizes, a value has no one size.
        QCOMPARE(satisfying(calls, "known(outputs[0].bytes)"), "0 1 fn1/0");
    }

    void aValueThatGrowsInALoopHasNoSize() {
        const AnalysesPtr loop = Analyses::of(modelOfText(R"(
            g (float[2] x, int64 times, bool go) => (y) {
                y = Loop(times, go, x) <body = b (int64 i, bool c, s) => (bool d, t) {
                    d = Identity(c)
                    t = Concat <axis = 0> (s, x)
                }>
            })"));
        QCOMPARE(satisfying(loop, "Concat and inputs[1].bytes == 8 and not known(outputs[0].bytes)"),
                 "0/body/1");
    }

    void everyKindOfQueryReadsCosts_data() {
        QTest::addColumn<QString>("matched");
        QTest::newRow("from MatMul and cost.multiply_adds == 60 through outputs[0].bytes == 120") << "0 1";
        QTest::newRow("find MatMul[cost.multiply_adds == 60]") << "0";
        QTest::newRow("find MatMul($a, _) where $a.bytes == 80") << "0";
        QTest::newRow("repeat MatMul[v.bytes == 120]($r, _) next $r") << "0";
        QTest::newRow("graph a: cost.multiply_adds == 60") << "0";
        QTest::newRow("search users from cost.multiply_adds == 60 exclude outputs[0].bytes == 40") << "0 1";
    }

    void everyKindOfQueryReadsCosts() {
        QFETCH(const QString, matched);
        const std::string text = QTest::currentDataTag();
        const Query query = mustParse(text);
        QVERIFY(mustParse(printQuery(query)) == query);
        QCOMPARE(found(sized(), text), matched);
        QCOMPARE(Answer::run(*model_, query)->count(), 0U);

        const Answer answer = Answer::run(sized(), query).value();
        QCOMPARE(tallyOf(sized(), {"mine", {}, QueryFile{.query = text}})->count, answer.count());
        const Explanation why = explain(answer, query, text, {NodeId(2)}).value();
        QVERIFY(!why.misses.empty());
        QVERIFY2(!mentions(why.misses[0].reason, "unknown"), why.misses[0].reason.c_str());
        const std::shared_ptr<const Trace> trace = Trace::record(sized(), query).value();
        std::vector<NodeId> found;
        for (const auto& [node, roles] : stateAt(*trace, trace->steps().size() - 1).found)
            found.push_back(node);
        QCOMPARE(idsOf(*model_, found), matched);
    }

    void aRuleIsMatchedAsItIsAppliedWithoutSizes() {
        QCOMPARE(found(sized(), "find Relu($a) where $a.bytes == 120"), "1");
        QCOMPARE(found(sized(), "find Relu($a) where $a.bytes == 120 replace Elu($a)"), "");
        QCOMPARE(found(sized(), "find MatMul($a, $w) where $w.bytes == 24 replace Gemm($a, $w)"), "0");
    }

    void aModelAloneMakesItsOwnAnalyses() {
        QCOMPARE(
            idsOf(*model_, mustWalk(*model_, "from cost.parameters == 6 to cost.parameters == 0").opset()),
            "0 1");
        const Query query = mustParse("find MatMul[cost.parameters == 3]");
        QCOMPARE(findMatches(*model_, *query.as<FindQuery>())->list.at(0).root.index, 2U);
        QCOMPARE(inPlainEnglish(mustParse("from cost.parameters > 3 and is_boundary through none")),
                 "Every place with a node whose cost.parameters is more than 3 and that is at the graph's "
                 "boundary.");
    }

    void theWordsOfNewFieldsKeepTheirOldMeanings() {
        const AnalysesPtr analyses = Analyses::of(modelOfText(R"(
            g (float[2] x) => (y) {
                a = local.cost <bytes = 1, cost = 2> (x)
                y = local.bytes(a)
            })"));
        for (const char* text : {"from cost to bytes", "from cost | bytes through none", "find bytes(cost)",
                                 "let @cost = cost($bytes) find bytes($cost:@cost) where $bytes.rank == 1",
                                 "graph cost: cost, bytes: bytes edges cost -> bytes",
                                 "from attr.bytes == 1 and x.attr.cost == 2",
                                 "from lambda cost: cost.fan_out == 1 to lambda bytes: bytes.fan_in == 1"}) {
            QCOMPARE(found(analyses, text), "0 1");
            QVERIFY(mustParse(printQuery(mustParse(text))) == mustParse(text));
        }
        QVERIFY(!analyses->costsIfReady());

        // Any further one would take its name away from the operator types.
        QStringList bareWords;
        for (const FieldInfo& field : fieldTable()) {
            if (field.owner == Sort::Node && !mentions(field.name, "."))
                bareWords << QString::fromStdString(std::string(field.name));
        }
        QCOMPARE(bareWords.join(' '),
                 "type name scope domain id fan_in fan_out is_computing_op is_passive is_activation "
                 "is_elementwise is_linear_activation is_shape_arithmetic is_boundary num_of_input "
                 "num_of_output num_of_parameter parameters inputs outputs attr attributes");
    }

    void cellsShowAndSortFields() {
        const auto cellIn = [](const Analyses& of, std::string_view field, std::size_t node) {
            Scratch scratch;
            const FieldColumn column = columnNamed(field).value();
            return cellOf(*of.model(), datumOf(of, column, {NodeId(node)}, scratch), scratch,
                          column.field->quantity);
        };
        const AnalysesPtr analyses = sized(1000);
        const auto cell = [&](std::string_view field, std::size_t node) {
            return cellIn(*analyses, field, node);
        };
        const FieldCell early = cell("cost.multiply_adds", 0);
        QCOMPARE(early.text, "unknown");
        QVERIFY(prepareField("cost.multiply_adds", *analyses));
        QCOMPARE(cell("cost.multiply_adds", 0).text, "6 k");
        QVERIFY(early.sortKey < cell("cost.multiply_adds", 1).sortKey);
        QVERIFY(cell("cost.multiply_adds", 2).sortKey < cell("cost.multiply_adds", 0).sortKey);
        QCOMPARE(cell("type", 1).text, "Relu");
        QCOMPARE(cell("inputs", 0).text, "['x', 'v']");
        QCOMPARE(cell("is_boundary", 0).text, "True");

        const AnalysesPtr resnet = Analyses::of(mustLoad(modelPath("resnet_small")));
        QVERIFY(cellIn(*resnet, "id", 9).sortKey < cellIn(*resnet, "id", 10).sortKey);
        QVERIFY(mentions(cellIn(*resnet, "attr", 0).text, "group = 1"));
    }

    void quantitiesAddUpOverSets() {
        const AnalysesPtr analyses = sized();
        const std::vector<std::uint32_t> setOf{0, noIndex, 0};
        const Quantity& bytes = *findQuantity("bytes");
        QCOMPARE(bytes.text(bytes.sums(*analyses, setOf, 1).at(0)), "unknown");
        std::string all;
        for (const Quantity* quantity : quantities()) {
            QVERIFY(quantity->prepare(*analyses, {}));
            all += std::string(quantity->id) + ": " +
                   quantity->text(quantity->sums(*analyses, setOf, 1).at(0)) + "; ";
        }
        QCOMPARE(all, "parameters: 9; bytes: 36 bytes; multiply-adds: 90; ");
        QVERIFY(findQuantity("weight") == nullptr);
    }
};

OPSCOPE_TEST(AnalysisTest, NoApplication)

} // namespace analysis_test

#include "analysis_test.moc"
