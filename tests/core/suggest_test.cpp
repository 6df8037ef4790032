#include "core/match/path_index.h"
#include "core/query/printer.h"
#include "core/suggest/proposals.h"
#include "core/suggest/walk_choices.h"
#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/support/text_models.h"

#include <random>
#include <set>

namespace suggest_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

std::set<NodeId> nodesOf(const Model& model, const std::string& query) {
    const Answer answer = must(Answer::run(model, mustParse(query)));
    return {answer.nodes().begin(), answer.nodes().end()};
}

BigCount pathCountOf(const Model& model, const std::string& query) {
    const Walk walk = mustWalk(model, query);
    return must(PathIndex::build(walk)).count();
}

Mark wanted(std::uint32_t node) {
    return {{NodeId(node)}};
}

Mark unwanted(std::uint32_t node) {
    return {{NodeId(node)}, false, false};
}

/// Five nodes that the hidden query finds, and five others: first those that the query at hand finds.
std::vector<Mark> marksFor(const Model& model, const std::set<NodeId>& hidden, const std::set<NodeId>& shown,
                           std::mt19937& random) {
    std::vector<NodeId> nodes = model.mainGraph().nodes;
    for (std::size_t place = 1; place < nodes.size(); ++place)
        std::swap(nodes[place], nodes[random() % (place + 1)]);
    std::ranges::stable_partition(nodes,
                                  [&](NodeId node) { return hidden.contains(node) || shown.contains(node); });
    std::vector<Mark> marks;
    for (const NodeId node : nodes) {
        if (std::ranges::count(marks, hidden.contains(node), &Mark::isWanted) < 5)
            marks.push_back({{node}, false, hidden.contains(node)});
    }
    return marks;
}

} // namespace

class SuggestTest : public QObject {
    Q_OBJECT

    AnalysesPtr resnet_;

    Proposals proposalsFor(const AnalysesPtr& analyses, const std::string& query,
                           const std::vector<Mark>& marks) const {
        return must(proposeChanges(analyses, mustParse(query), marks));
    }

private slots:
    void initTestCase() { resnet_ = Analyses::of(mustLoad(modelPath("resnet_small"))); }

    void everyProposalFitsTheMarksOfAHiddenQuery_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("start");
        const std::vector<std::array<const char*, 3>> cases{
            {"from Add through Relu to Conv", "resnet50", "from Add through none to Relu"},
            {"from Conv and attr.kernel_shape == [3, 3] through BatchNormalization to Relu", "resnet50",
             "from Conv to Relu"},
            {"from Conv | Add through none", "resnet50", "from Conv | Relu through none"},
            {"from MatMul through Mul | Add to Softmax", "bert", "from MatMul through none to Softmax"},
            {"from MatMul and fan_in == 2 through none", "bert", "from is_computing_op through none"},
            {"find Conv[attr.kernel_shape == [1, 1]]", "resnet50", "find Conv"},
            {"find {Relu, Add}(BatchNormalization, ...)", "resnet50", "find Relu(BatchNormalization, ...)"},
            {"find Mul(_, const)", "bert", "find Mul"},
            {"find Div(_, Sqrt)", "bert", "find Div(_, _)"},
            {"graph a: Relu, b: Conv and attr.kernel_shape == [3, 3] edges a -> b", "resnet50",
             "graph a: Relu, b: Conv edges a -> b"},
            {"graph a: Pow | Sqrt, b: any edges a -> b", "bert", "graph a: Pow, b: any edges a -> b"},
            {"search users from MaxPool hide BatchNormalization", "resnet50", "search users from MaxPool"},
            {"repeat Relu(Add(_, $r)) next $r min 2", "resnet50", "repeat Relu(Add(_, $r)) next $r min 5"},
        };
        for (const auto& [hidden, model, start] : cases)
            QTest::newRow(hidden) << model << start;
    }

    void everyProposalFitsTheMarksOfAHiddenQuery() {
        QFETCH(QString, model);
        QFETCH(QString, start);
        const AnalysesPtr analyses = Analyses::of(mustLoad(modelPath(model.toStdString())));
        const Model& graph = *analyses->model();
        const std::set<NodeId> hidden = nodesOf(graph, QTest::currentDataTag());
        const std::set<NodeId> before = nodesOf(graph, start.toStdString());
        std::mt19937 random(13); // NOLINT(bugprone-random-generator-seed)
        std::size_t checked = 0;
        for (int round = 0; round < 6; ++round) {
            const std::vector<Mark> marks = marksFor(graph, hidden, before, random);
            QCOMPARE(marks.size(), 10U);
            const Proposals proposals = proposalsFor(analyses, start.toStdString(), marks);
            QVERIFY2(proposals.fitsAlready || !proposals.list.empty(),
                     qPrintable(QString("round %1").arg(round)));
            for (const Proposal& proposal : proposals.list) {
                const std::set<NodeId> after = nodesOf(graph, proposal.query);
                for (const Mark& mark : marks)
                    QVERIFY2(after.contains(mark.nodes.front()) == mark.isWanted, proposal.query.c_str());
                if (!proposal.countsMatches)
                    QCOMPARE(before.size() + proposal.addedCount - proposal.droppedCount, after.size());
                ++checked;
            }
        }
        QVERIFY(checked > 0);
    }

    void theSmallestChangeComesFirst() {
        const auto first = [&](const char* query, const std::vector<Mark>& marks) {
            return proposalsFor(resnet_, query, marks).list.at(0).query;
        };
        QCOMPARE(first("from Conv through none to Relu", {wanted(3), wanted(5)}),
                 "from Conv through BatchNormalization to Relu");
        QCOMPARE(first("find {Relu, Add}", {wanted(5), unwanted(8)}), "find Relu");
        QCOMPARE(first("find Relu(Conv)", {wanted(5), wanted(4), wanted(3)}),
                 "find Relu(BatchNormalization?(Conv))");
        QCOMPARE(must(proposeChanges(resnet_, std::nullopt, std::vector{wanted(3)})).list.at(0).query,
                 "from Conv through none");
    }

    void aPathIsMarkedAsAWhole() {
        // Both paths pass the same nodes at their ends.
        const Mark shorter{{NodeId(2), NodeId(8)}, true, true};
        const Mark longer{
            {NodeId(2), NodeId(3), NodeId(4), NodeId(5), NodeId(6), NodeId(7), NodeId(8)}, true, false};
        const Proposals proposals = proposalsFor(resnet_, "from Relu to Add", {shorter, longer});
        QVERIFY(!proposals.list.empty());
        for (const Proposal& proposal : proposals.list) {
            const Walk walk = mustWalk(*resnet_->model(), proposal.query);
            const std::vector<Path> paths = must(must(PathIndex::build(walk)).paths(0, 1000));
            QVERIFY(std::ranges::count(paths, shorter.nodes) == 1 &&
                    std::ranges::count(paths, longer.nodes) == 0);
        }
    }

    void itSaysWhenNothingSeparatesTheMarks() {
        const AnalysesPtr twins = Analyses::of(
            modelOfText("g (float[2] x) => (float[2] y) { a = Relu(x) b = Relu(x) y = Add(a, b) }"));
        const Proposals proposals = proposalsFor(twins, "find Relu", {wanted(0), unwanted(1)});
        QVERIFY(proposals.list.empty() && !proposals.fitsAlready);
        QVERIFY(mentions(whyNoProposal(proposals), "separates"));
        QVERIFY(proposalsFor(twins, "find Relu", {wanted(0), unwanted(2)}).fitsAlready);
    }

    void widerWalksKeepThePathsBetweenTwoNodes() {
        const Model& model = *resnet_->model();
        for (const auto& [first, last] : {std::pair(3U, 8U), {3U, 4U}, {2U, 9U}, {0U, 20U}}) {
            const std::vector<WalkChoice> choices = must(pathsBetween(resnet_, NodeId(last), NodeId(first)));
            QVERIFY(choices.size() >= 5);
            const std::set<NodeId> exact = nodesOf(model, choices.front().query);
            QVERIFY(*exact.begin() == NodeId(first) && *exact.rbegin() == NodeId(last));
            for (const WalkChoice& choice : choices) {
                QVERIFY2(std::ranges::includes(nodesOf(model, choice.query), exact), choice.query.c_str());
                QVERIFY(choice.pathCount == pathCountOf(model, choice.query));
            }
        }
        QCOMPARE(must(pathsBetween(resnet_, NodeId(3), NodeId(5))).at(1).query,
                 "from Conv through BatchNormalization to Relu");
        QVERIFY(mentions(pathsBetween(resnet_, NodeId(17), NodeId(22)).error().message, "no path"));
    }

    void relaysThatWouldLetMoreThrough() {
        const AnalysesPtr bert = Analyses::of(mustLoad(modelPath("bert")));
        const auto suggestionsFor = [&](const char* query) {
            return must(suggestRelays(bert, mustParse(query)));
        };
        QCOMPARE(summaryOf(suggestionsFor("from MatMul through Mul to Softmax").at(0)), "+ Add: 12 more");
        QVERIFY(suggestionsFor("from MatMul to Softmax").empty());
        for (const char* query :
             {"from MatMul through none to MatMul", "from Add through not Div | Sub to Mul up"}) {
            const std::vector<RelaySuggestion> suggestions = suggestionsFor(query);
            QVERIFY(!suggestions.empty());
            for (const RelaySuggestion& suggestion : suggestions)
                QVERIFY(pathCountOf(*bert->model(), suggestion.query) ==
                        pathCountOf(*bert->model(), query) + suggestion.gain);
        }
    }
};

OPSCOPE_TEST(SuggestTest, QCoreApplication)

} // namespace suggest_test

#include "suggest_test.moc"
