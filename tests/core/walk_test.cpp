#include "core/match/acceptance.h"
#include "core/match/matching.h"
#include "core/match/path_index.h"
#include "tests/core/random_patterns.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"

#include <rapidcheck.h>

#include <numeric>
#include <set>

namespace walk_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// A graph without cycles, stored in a random order, with some edges doubled.
ModelPtr randomModel() {
    const int count = 1 + below(11);
    std::vector<int> order(static_cast<std::size_t>(count));
    std::iota(order.begin(), order.end(), 0);
    for (int place = count - 1; place > 0; --place)
        std::swap(order[place], order[below(place + 1)]);
    ModelWriter writer;
    writer.input("in");
    for (const int node : order) {
        ModelWriter::Names inputs{"in"};
        for (int edges = node == 0 ? 0 : below(4); edges > 0; --edges)
            inputs.push_back("v" + std::to_string(node - 1 - below(std::min(node, 4))));
        writer.node("Sum", inputs, {"v" + std::to_string(node)});
    }
    return writer.load();
}

WalkRules randomRules(std::size_t nodes) {
    const auto someNodes = [&](int percent) {
        return [bits = randomBits(nodes, percent)](const Node& node) { return bits[node.id.index]; };
    };
    WalkRules rules{
        someNodes(50), {}, {}, below(2) == 0 ? Direction::Down : Direction::Up, {.greedy = below(3) == 0}};
    if (below(3) > 0)
        rules.relay = [nodes, bits = randomBits(nodes * nodes, 80)](const Node& x, const Node& y) {
            return bits[x.id.index * nodes + y.id.index];
        };
    if (below(4) > 0)
        rules.end = someNodes(35);
    if (below(3) == 0)
        rules.options.via = someNodes(40);
    if (below(3) == 0)
        rules.options.minLength = below(6);
    if (below(3) == 0)
        rules.options.maxLength = below(7);
    return rules;
}

/// The specification, followed word for word.
class BruteForce {
public:
    BruteForce(const Model& model, const WalkRules& rules) : model_(model), rules_(rules) {
        for (const Node& node : model.nodes) {
            if (rules.start(node))
                extend({node.id});
        }
        std::erase_if(paths, [&](const Path& path) {
            const auto isVia = [&](NodeId id) {
                return id != path.front() && id != path.back() && rules.options.via(model[id]);
            };
            return path.size() < rules.options.minLength.value_or(0) ||
                   path.size() > rules.options.maxLength.value_or(99) ||
                   (rules.options.via && std::ranges::none_of(path, isVia));
        });
        std::ranges::sort(paths);
    }

    std::vector<Path> paths;

private:
    bool reads(const Node& consumer, const Node& producer) const {
        return std::ranges::count(consumer.inputs, producer.outputs[0]) > 0;
    }

    /// Returns whether it reported a path.
    bool extend(const Path& path) {
        const Node& x = model_[path.back()];
        bool found = false;
        for (const Node& y : model_.nodes) {
            if (rules_.direction == Direction::Down ? !reads(y, x) : !reads(x, y))
                continue;
            Path longer = path;
            longer.push_back(y.id);
            const bool ends = rules_.end && rules_.end(y);
            const bool goesOn = (!ends || rules_.options.greedy) && (!rules_.relay || rules_.relay(x, y));
            const bool extended = goesOn && extend(longer);
            if (ends && !extended)
                paths.push_back(longer);
            found = found || ends || extended;
        }
        if (!rules_.end && !found)
            paths.push_back(path);
        return found || !rules_.end;
    }

    const Model& model_;
    const WalkRules& rules_;
};

void compareWithBruteForce() {
    const ModelPtr model = randomModel();
    const WalkRules rules = randomRules(model->nodes.size());
    const std::vector<Path> expected = BruteForce(*model, rules).paths;
    std::vector<Roles> roles(model->nodes.size());
    std::set<std::pair<NodeId, NodeId>> steps;
    for (const Path& path : expected) {
        roles[path.front().index].start = true;
        for (std::size_t place = 1; place < path.size(); ++place) {
            Roles& role = roles[path[place].index];
            role = {role.start, role.relay || place + 1 < path.size(), role.end || place + 1 == path.size()};
            steps.insert(rules.direction == Direction::Down ? std::pair(path[place - 1], path[place])
                                                            : std::pair(path[place], path[place - 1]));
        }
    }

    const Walk walk = Walk::run(*model, rules).value();
    std::vector<NodeId> opset;
    for (const Node& node : model->nodes) {
        if (roles[node.id.index].any())
            opset.push_back(node.id);
        RC_ASSERT(walk.roles(node.id) == roles[node.id.index]);
        for (const Node& other : model->nodes)
            RC_ASSERT(walk.joins(node.id, other.id) == steps.contains({node.id, other.id}));
    }
    RC_ASSERT(walk.opset() == opset);

    // Tiny blocks make the index drop its counts and work them out again.
    for (const std::size_t cellsPerBlock : {1000U, 3U}) {
        const PathIndex index = PathIndex::build(walk, {}, cellsPerBlock).value();
        RC_ASSERT(index.count().digits() == std::to_string(expected.size()));
        RC_ASSERT(index.paths(0, expected.size() + 1).value() == expected);
        for (std::size_t number = 0; number < expected.size(); ++number)
            RC_ASSERT(index.paths(number, 1).value().front() == expected[number]);
    }
}

std::string reasonFor(const Model& model, std::string_view query) {
    const WalkRules rules = rulesOf(model, mustParse(query).walk());
    return whyEmpty(model, rules, countAccepted(model, rules).value()).value();
}

} // namespace

class WalkTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { seedProperties(1500); }

    void agreesWithBruteForce() { QVERIFY(rc::check(compareWithBruteForce)); }

    void countsAndFindsAmongAstronomicallyMany() {
        const ModelPtr model = mustLoad(modelPath("awkward/deep_residual_chain"));
        const Walk walk = mustWalk(*model, "from name == 'f0' to name == 's1099'");
        const PathIndex index = PathIndex::build(walk).value();
        BigCount power = 1;
        for (int doubling = 0; doubling < 1099; ++doubling)
            power = power + power;
        QCOMPARE(index.count().digits(), power.digits());
        QCOMPARE(power.brief(), "6.79 × 10³³⁰");
        // The first path takes every Tanh and the last takes none.
        QCOMPARE(index.paths(0, 1).value().front().size(), 2200U);
        QCOMPARE(index.paths(power - 1, 5).value().size(), 1U);
        QCOMPARE(index.paths(power - 1, 1).value().front().size(), 1101U);
    }

    void boundsLengthsBeyondOneWord() {
        const ModelPtr model = mustLoad(modelPath("awkward/deep_residual_chain"));
        const auto count = [&](const std::string& bounds) {
            const Walk walk = mustWalk(*model, "from name == 'f0' to name == 's1099' " + bounds);
            return PathIndex::build(walk).value().count();
        };
        // Each of 1099 detours adds one node to the shortest path.
        QCOMPARE(count("length == 1103").digits(), std::to_string(1099 * 1098 / 2));
        QCOMPARE(count("length >= 2199").digits(), "1100");
        QCOMPARE((count("length <= 1650") + count("length > 1650")).digits(), count("").digits());
    }

    void aCycleIsAnErrorOnlyWhereItIsMet() {
        ModelWriter writer;
        writer.input("in").node("Relu", {"in"}, {"a"});
        writer.node("Add", {"a", "c"}, {"b"}, "looped");
        writer.node("Neg", {"b"}, {"c"});
        const ModelPtr model = writer.load();
        QCOMPARE(idsOf(*model, mustWalk(*model, "from Relu to Add").opset()), "0 1");
        const Result<Walk> walk = Walk::run(*model, rulesOf(*model, mustParse("from Relu").walk()));
        QVERIFY(!walk);
        QVERIFY(mentions(walk.error().message, "cycle at Add 'looped'"));
    }

    void canBeCancelled() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        const Walk walk = mustWalk(*model, "from Conv");
        std::stop_source source;
        source.request_stop();
        const Control stopped{source.get_token(), {}};
        QVERIFY(Walk::run(*model, rulesOf(*model, mustParse("from Conv").walk()), stopped).error().kind ==
                Error::Kind::Cancelled);
        QVERIFY(PathIndex::build(walk, stopped).error().kind == Error::Kind::Cancelled);
    }

    void takesPlainCallables() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        const auto isConv = [](const Node& node) { return node.type() == "Conv"; };
        const auto isPassive = [](const Node&, const Node& to) {
            return !to.op->isComputing && to.type() != "MaxPool";
        };
        QCOMPARE(opset_matching(*model, isConv, isPassive, isConv, Direction::Down).value().size(), 165U);
        QCOMPARE(path_matching(*model, isConv, isPassive, isConv, Direction::Down).value().paths.size(),
                 103U);

        const PathList direct =
            path_matching(*model, isConv, isPassive, isConv, Direction::Up, [](const Path& path) {
                return path.size() == 4;
            }).value();
        QCOMPARE(direct.paths.size(), 32U);
        QVERIFY(direct.complete);
        QCOMPARE(idsOf(*model, direct.paths.front()), "7 6 5 4");

        const PathList cut =
            path_matching(*model, isConv, {}, {}, Direction::Down, {}, {.mostPaths = 10}).value();
        QCOMPARE(cut.paths.size(), 10U);
        QVERIFY(!cut.complete);
    }

    void saysWhichPartFoundNothing() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        QVERIFY(reasonFor(*model, "from Softmax to Conv").starts_with("Start"));
        QVERIFY(reasonFor(*model, "from Conv to Softmax").starts_with("End"));
        QVERIFY(reasonFor(*model, "from Conv through Relu to Conv").starts_with("Relay"));
        QVERIFY(reasonFor(*model, "from Gemm to Conv").starts_with("No End lies below"));
        QVERIFY(mentions(reasonFor(*model, "from Conv to Conv via Gemm"), "Via"));
        QVERIFY(mentions(reasonFor(*model, "from Conv to Conv length <= 2"), "length"));
    }

    void readsPathNumbersAsTyped() {
        QVERIFY(BigCount::parse("010") == BigCount(10));
        QVERIFY(BigCount::parse("1,234") == BigCount(1234));
        QVERIFY(!BigCount::parse("-1") && !BigCount::parse("") && !BigCount::parse("0x10"));
    }
};

OPSCOPE_TEST(WalkTest, NoApplication)

} // namespace walk_test

#include "walk_test.moc"
