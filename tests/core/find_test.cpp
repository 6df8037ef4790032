#include "core/compose/pattern_draft.h"
#include "core/match/answer.h"
#include "core/match/find.h"
#include "core/match/pattern_builders.h"
#include "core/match/similar.h"
#include "core/match/subgraphs.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "tests/core/brute_force.h"
#include "tests/core/random_patterns.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

namespace find_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

Answer ask(const Model& model, const std::string& query) {
    return Answer::run(model, mustParse(query)).value();
}

/// "0 1 | 2 3": the nodes of each match.
QString matchesOf(const Model& model, const std::string& query) {
    const Answer answer = ask(model, query);
    QStringList lists;
    for (const Match& match : answer.matches()->list)
        lists << idsOf(model, match.nodes);
    return lists.join(" | ");
}

void compareFindWithBruteForce() {
    const ModelPtr model = randomExpressions();
    const std::string text = "find " + randomPattern(3) + (below(3) == 0 ? " contained" : "");
    RC_LOG() << text;
    const Query query = mustParse(text);
    const Matches found = findMatches(*model, *query.as<FindQuery>()).value();
    RC_ASSERT(found.complete);
    auto match = found.list.begin();
    for (const Node& root : model->nodes) {
        const std::vector<Solution> solutions = solutionsAt(*model, *query.as<FindQuery>(), root);
        const bool isReported = match != found.list.end() && match->root == root.id;
        RC_ASSERT(isReported == !solutions.empty());
        if (!isReported)
            continue;
        Solution reported{{}, {match->nodes.begin(), match->nodes.end()}};
        for (const std::string& label : found.labels) {
            if (const ValueId value = found.bound(*match, label))
                reported.labels[label] = value;
        }
        RC_ASSERT(std::ranges::count(solutions, reported) > 0);
        ++match;
    }
}

void compareGraphWithBruteForce() {
    const ModelPtr model = randomExpressions();
    const GraphRules rules = randomGraphRules(model->nodes.size());
    std::vector<std::vector<NodeId>> found;
    const Matches matches = findSubgraphs(*model, rules).value();
    std::ranges::transform(matches.list, std::back_inserter(found), &Match::nodes);
    RC_ASSERT(found == assignmentsOf(*model, rules));
}

void checkSimilarHolds(const Model& model, const std::vector<NodeId>& selection) {
    const std::string text =
        similarQuery(model, selection, {below(2) == 0, below(2) == 0, below(2) == 0}).value();
    RC_LOG() << text;
    const Answer answer = ask(model, text);
    RC_ASSERT(std::ranges::any_of(answer.matches()->list, [&](const Match& match) {
        return std::ranges::all_of(selection,
                                   [&](NodeId node) { return std::ranges::count(match.nodes, node) > 0; });
    }));
}

/// Grown from one node, now and then with a node left out on the way.
std::vector<NodeId> randomSelection(const Model& model) {
    std::vector<NodeId> nodes{model.nodes[below(static_cast<int>(model.nodes.size()))].id};
    for (int more = below(8); more > 0; --more) {
        const NodeId from = nodes[below(static_cast<int>(nodes.size()))];
        const std::span<const NodeId> near = (below(2) == 0 ? model.producers : model.consumers)[from.index];
        if (!near.empty())
            nodes.push_back(near[below(static_cast<int>(near.size()))]);
    }
    if (nodes.size() > 2 && below(4) == 0)
        nodes.erase(nodes.begin() + 1);
    return nodes;
}

void editAtRandom() {
    Query query = mustParse("find " + randomPattern(2));
    PiecePath path{0};
    for (int edits = below(8); edits > 0; --edits) {
        const auto edit = static_cast<PieceEdit>(below(6));
        const auto kind = static_cast<Pattern::Kind>(below(7));
        if (below(3) == 0)
            changeKind(*pieceAt(query, path), kind, {});
        else if (canEdit(query, path, edit))
            path = applyEdit(query, path, edit);
        RC_ASSERT(pieceAt(query, path) != nullptr);
    }
    RC_LOG() << printQuery(query);
    const Result<Query> read = parseQuery(printQuery(query));
    RC_ASSERT(read.has_value());
    RC_ASSERT(mustParse(printQuery(*read)) == *read);
}

ModelPtr chainOf(int length) {
    ModelWriter writer;
    writer.input("v0");
    for (int node = 0; node < length; ++node)
        writer.node("Relu", {"v" + std::to_string(node)}, {"v" + std::to_string(node + 1)});
    writer.node("Neg", {"v" + std::to_string(length)}, {"out"});
    return writer.output("out").load();
}

/// (a+b)-a and (a+b)-b, which share the sum.
ModelPtr differences() {
    ModelWriter writer;
    writer.input("a").input("b");
    writer.node("Add", {"a", "b"}, {"sum"});
    writer.node("Sub", {"sum", "a"}, {"left"});
    writer.node("Sub", {"sum", "b"}, {"right"});
    writer.node("Mul", {"left", "right"}, {"out"});
    return writer.output("out").load();
}

} // namespace

class FindTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { seedProperties(1500); }

    void findAgreesWithBruteForce() { QVERIFY(rc::check(compareFindWithBruteForce)); }
    void graphAgreesWithBruteForce() { QVERIFY(rc::check(compareGraphWithBruteForce)); }
    void theTreeFormAlwaysWritesAPattern() { QVERIFY(rc::check(editAtRandom)); }

    void printedPatternsParseBack() {
        QVERIFY(rc::check([] {
            const Query query = mustParse("find " + randomPattern(4));
            RC_ASSERT(mustParse(printQuery(query)) == query);
        }));
    }

    void findSimilarMatchesTheSelection() {
        std::vector<ModelPtr> models;
        for (const char* name :
             {"resnet_small_qdq", "llama_4_dynamo", "resnet_small_functions", "awkward/if_outer_scope",
              "awkward/odd_names_and_bytes", "awkward/empty_optional_slots", "awkward/function_overloads"})
            models.push_back(mustLoad(modelPath(name)));
        QVERIFY(rc::check([&] {
            const ModelPtr model =
                below(3) == 0 ? randomExpressions() : models[below(static_cast<int>(models.size()))];
            checkSimilarHolds(*model, randomSelection(*model));
        }));
    }

    void triesChoicesInTheStatedOrder() {
        const ModelPtr chain = chainOf(3);
        QCOMPARE(matchesOf(*chain, "find Neg(Relu?(_))"), "2 3");
        QCOMPARE(matchesOf(*chain, "find Neg(Relu*(_))"), "0 1 2 3");
        QCOMPARE(matchesOf(*chain, "find Neg(Relu*(Relu(Relu)))"), "0 1 2 3");
        QCOMPARE(matchesOf(*chain, "find Neg(_ | Relu)"), "3");
        QCOMPARE(matchesOf(*chain, "find Neg(Relu*($a)) where $a.name == 'v1'"), "1 2 3");
        QCOMPARE(matchesOf(*differences(), "find Sub(Add($p, $q), $p)"), "0 1 | 0 2");
    }

    void chainsStartAtTheirOutputEnd() {
        const ModelPtr chain = chainOf(3);
        QCOMPARE(matchesOf(*chain, "repeat Relu($r) next $r"), "0 1 2");
        QCOMPARE(matchesOf(*chain, "repeat Relu($r) next $r first Neg($r) min 4"), "0 1 2 3");
        QCOMPARE(matchesOf(*chain, "repeat Relu($r) next $r min 4"), "");
        ModelWriter writer;
        writer.input("v0").input("w").input("u");
        for (const auto& [place, weight] : {std::pair(0, "u"), {1, "w"}, {2, "w"}})
            writer.node("MatMul", {"v" + std::to_string(place), weight}, {"v" + std::to_string(place + 1)});
        QCOMPARE(matchesOf(*writer.load(), "repeat MatMul($r, $w) next $r same $w"), "0 | 1 2");
    }

    void searchesReportInVisitingOrder() {
        const ModelPtr model = differences();
        const auto visits = [&](const char* query) { return idsOf(*model, ask(*model, query).nodes()); };
        QCOMPARE(visits("search linked from Mul"), "3 2 0 1");
        QCOMPARE(visits("search users from Add"), "0 1 3 2");
        QCOMPARE(visits("search linked from Mul stop Sub"), "3 2 1");
        QCOMPARE(visits("search linked from Mul exclude Sub"), "3");
        QCOMPARE(visits("search linked from Mul hide Sub"), "3 0");
        QCOMPARE(visits("search scoped from id == '1'"), "1 3 2 0");
    }

    void depthDoesNotUseTheStack() {
        constexpr std::size_t depth = 200'000;
        const ModelPtr chain = chainOf(depth);
        for (const char* query : {"find Neg(Relu*(input))", "let @down = Relu(@down) | input find Neg(@down)",
                                  "repeat Relu($r) next $r first Neg($r)", "search linked from Neg"})
            QCOMPARE(ask(*chain, query).nodes().size(), depth + 1);
    }

    void aSearchThatBlowsUpStopsAndSaysSo() {
        ModelWriter writer;
        ModelWriter::Names inputs;
        std::string labels;
        for (int place = 0; place < 30; ++place) {
            writer.input(inputs.emplace_back("in" + std::to_string(place)));
            labels += (place == 0 ? "$" : ", $") + inputs.back();
        }
        writer.node("Sum", inputs, {"out"});
        const ModelPtr model = writer.load();
        const std::string text = "find Sum(" + labels + ") where $in0.name == $in29.name";
        QVERIFY(!ask(*model, text).complete());

        std::stop_source source;
        source.request_stop();
        const Result<Answer> stopped = Answer::run(*model, mustParse(text), {source.get_token()});
        QVERIFY(!stopped && stopped.error().kind == Error::Kind::Cancelled);
    }

    void patternsNeedNoText() {
        using namespace pattern;
        const ModelPtr model = differences();
        const FindQuery query{.pattern = op("Sub", {op("Add", {label("p"), any()}), label("p")})};
        QVERIFY(query == *mustParse("find Sub(Add($p, _), $p)").as<FindQuery>());

        const ValueId b = model->mainGraph().inputs[1];
        const Matches bound = findMatches(*model, query, {.bound = {{"p", b}}}).value();
        QCOMPARE(bound.list.size(), 1U);
        QCOMPARE(model->idText(bound.list[0].root), "2");
        QVERIFY(!isContained(*model, bound.list[0]));
        QVERIFY(isContained(*model, bound.list[0], std::array{NodeId(0)}));

        const Pattern onlyLeft = guarded(op("Sub"), [](const Value& value) { return value.name == "left"; });
        QCOMPARE(findMatches(*model, {.pattern = onlyLeft}).value().list.size(), 1U);
    }

    void aNodeHasOneProducerOfAType() {
        const ModelPtr model = differences();
        QVERIFY(producerOfType(*model, NodeId(1), "Add").value() == NodeId(0));
        QVERIFY(!producerOfType(*model, NodeId(1), "Conv").value());
        QVERIFY(mentions(producerOfType(*model, NodeId(3), "Sub").error().message, "Sub"));
    }
};

OPSCOPE_TEST(FindTest, NoApplication)

} // namespace find_test

#include "find_test.moc"
