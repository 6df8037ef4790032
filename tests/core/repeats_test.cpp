#include "core/base/disjoint_sets.h"
#include "core/blocks/block_query.h"
#include "core/blocks/node_labels.h"
#include "core/graph/operator_classes.h"
#include "core/io/load_model.h"
#include "core/match/answer.h"
#include "tests/core/repeating_models.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

#include <map>
#include <ranges>
#include <set>

namespace repeats_test {

using namespace opscope;
using namespace opscope::testing;
using namespace opscope::testing::repeating;

namespace {

using Instance = std::vector<NodeId>;
using Repeats = std::vector<Repeat>;

void require(bool holds, const char* what) {
    if (!holds)
        throw std::runtime_error(what);
}

/// For each node its type and its inner inputs, as slot, place and output.
auto structureOf(const Model& model, const Instance& instance) {
    std::map<NodeId, std::size_t> places;
    for (const NodeId id : instance)
        places.emplace(id, places.size());
    std::vector<std::pair<std::string, std::multiset<std::array<std::size_t, 3>>>> structure;
    DisjointSets pieces(instance.size());
    for (const NodeId id : instance) {
        const Node& node = model[id];
        require(!node.op->isConstant, "an instance holds a Constant");
        structure.emplace_back().first = node.type();
        for (std::size_t slot = 0; slot < node.inputs.size(); ++slot) {
            if (!node.inputs[slot] || !places.contains(model[node.inputs[slot]].producer))
                continue;
            const Value& input = model[node.inputs[slot]];
            structure.back().second.insert(
                {isCommutative(*node.op) ? 0 : slot, places[input.producer], input.outputIndex});
            pieces.join(places[id], places[input.producer]);
        }
    }
    for (std::uint32_t place = 0; place < instance.size(); ++place)
        require(pieces.leader(place) == pieces.leader(0), "an instance is not connected");
    return structure;
}

/// How many boxes lie on or behind a cycle. `boxes` names a node's box by one of its nodes.
std::size_t boxesBehindCycles(const Model& model, const std::vector<NodeId>& boxes) {
    std::vector<std::vector<NodeId>> readers(boxes.size());
    std::vector<std::size_t> waits(boxes.size());
    for (const Node& node : model.nodes) {
        for (const NodeId producer : model.producers[node.id.index]) {
            if (boxes[producer.index] != boxes[node.id.index]) {
                readers[boxes[producer.index].index].push_back(boxes[node.id.index]);
                ++waits[boxes[node.id.index].index];
            }
        }
    }
    std::vector<NodeId> ready;
    for (const Node& node : model.nodes) {
        if (waits[node.id.index] == 0)
            ready.push_back(node.id);
    }
    for (std::size_t place = 0; place < ready.size(); ++place) {
        for (const NodeId reader : readers[ready[place].index]) {
            if (--waits[reader.index] == 0)
                ready.push_back(reader);
        }
    }
    return boxes.size() - ready.size();
}

/// Closes the boxes from the inside out.
void checkFolding(const Model& model, const Repeats& repeats) {
    std::vector<NodeId> boxes;
    for (const Node& node : model.nodes)
        boxes.push_back(node.id);
    const std::size_t stuck = boxesBehindCycles(model, boxes);
    for (const Repeat& repeat : std::views::reverse(repeats)) {
        for (const Instance& instance : repeat.instances) {
            for (const NodeId id : instance)
                boxes[id.index] = instance.front();
        }
        require(boxesBehindCycles(model, boxes) == stuck, "the boxes make a cycle");
    }
}

/// Throws unless the repeats are all that repeats.h promises.
Repeats checkedRepeats(const Model& model) {
    Repeats repeats = must(findRepeats(model));
    std::vector<const Instance*> innermost(model.nodes.size());
    for (const Repeat& repeat : repeats) {
        require(repeat.instances.size() > 1, "a repeat has one instance");
        std::set<NodeId> seen;
        for (const Instance& instance : repeat.instances) {
            require(structureOf(model, instance) == structureOf(model, repeat.instances.front()),
                    "instances differ");
            const Instance* outer = innermost[instance.front().index];
            for (const NodeId id : instance) {
                require(std::exchange(innermost[id.index], &instance) == outer,
                        "an instance straddles another");
                require(!seen.contains(id), "instances overlap");
                for (const NodeId reader : model.consumers[id.index])
                    require(!seen.contains(reader), "an instance comes before one that it reads");
            }
            seen.insert(instance.begin(), instance.end());
        }
    }
    checkFolding(model, repeats);
    return repeats;
}

/// "4x19 8x3": instances and their nodes.
QString sizesOf(const Repeats& repeats) {
    QStringList sizes;
    for (const Repeat& repeat : repeats)
        sizes << QString("%1x%2").arg(repeat.instances.size()).arg(repeat.instances.front().size());
    return sizes.join(' ');
}

QString sizesIn(const ModelWriter& writer) {
    return sizesOf(checkedRepeats(*writer.load()));
}

/// "3-21 22-40": for instances that are stretches of the file, where they begin and end.
QString stretchesOf(const Repeat& repeat) {
    QStringList stretches;
    for (const Instance& instance : repeat.instances) {
        const auto [first, last] = std::ranges::minmax(instance);
        const bool isWhole = last.index - first.index + 1 == instance.size();
        stretches << QString(isWhole ? "%1-%2" : "%1..%2").arg(first.index).arg(last.index);
    }
    return stretches.join(' ');
}

/// By the names of the nodes' outputs, which a disguise keeps.
auto namedSetsOf(const ModelWriter& writer) {
    const ModelPtr model = writer.load();
    std::vector<std::set<std::set<std::string>>> sets;
    for (const Repeat& repeat : checkedRepeats(*model)) {
        sets.emplace_back();
        for (const Instance& instance : repeat.instances) {
            std::set<std::string> names;
            for (const NodeId id : instance)
                names.insert((*model)[(*model)[id].outputs.front()].name);
            sets.back().insert(names);
        }
    }
    return sets;
}

ModelPtr modelFromText(const std::string& graph) {
    const std::filesystem::path path = scratchFile("repeats.onnxtxt");
    writeFile(path, R"(<ir_version: 8, opset_import: ["": 15]>)" + graph);
    return mustLoad(path);
}

} // namespace

class RepeatsTest : public QObject {
    Q_OBJECT

private slots:
    void aPreNormLayerRunsFromItsNormToItsSecondAdd() {
        QCOMPARE(stretchesOf(checkedRepeats(*preNormLayers(4).load()).at(0)), "3-21 22-40 41-59 60-78");
    }

    void aPostNormLayerEndsWithItsNormAndLeavesOutTheSharedShape() {
        QCOMPARE(stretchesOf(checkedRepeats(*postNormLayers(3).load()).at(0)), "5-24 26-45 47-66");
    }

    void allLayersAreFoundHoweverMany() {
        for (const int layers : {2, 3, 6, 80}) {
            QCOMPARE(sizesIn(preNormLayers(layers)).section(' ', 0, 0), QString("%1x19").arg(layers));
            QCOMPARE(sizesIn(postNormLayers(layers)).section(' ', 0, 0), QString("%1x20").arg(layers));
        }
    }

    void aLayerThatCannotBeOneBoxIsLeftOut() {
        const Repeat layers = checkedRepeats(*layersWithSharedBias(12).load()).at(0);
        QCOMPARE(layers.instances.size(), 11U);
        QVERIFY2(stretchesOf(layers).startsWith("23-42 43-62"), qPrintable(stretchesOf(layers)));
    }

    void anEncoderAndADecoderHaveLayersOfTheirOwn() {
        for (const auto& [encoders, decoders] : {std::pair(6, 6), {2, 2}, {12, 2}, {3, 8}}) {
            const Repeats repeats = checkedRepeats(*encoderAndDecoder(encoders, decoders).load());
            const QStringList sizes = sizesOf(repeats).split(' ');
            QVERIFY2(sizes.contains(QString("%1x30").arg(decoders)), qPrintable(sizes.join(' ')));
            QVERIFY2(sizes.contains(QString("%1x19").arg(encoders)), qPrintable(sizes.join(' ')));
            QVERIFY(
                stretchesOf(repeats[sizes.indexOf(QString("%1x19").arg(encoders))]).startsWith("1-19 20-38"));
        }
    }

    void anUnrolledCellFoldsIntoItsSteps() {
        QCOMPARE(stretchesOf(checkedRepeats(*timeSteps(3).load()).at(0)), "1-14 15-28 29-42");
        QCOMPARE(sizesIn(timeSteps(200)), "200x14");
    }

    void expertsNestInLayers() {
        QCOMPARE(sizesIn(layersOfExperts(4, 26)), "4x237 104x9");
        const Repeats repeats = checkedRepeats(*layersOfExperts(2, 2).load());
        QCOMPARE(stretchesOf(repeats.at(0)), "0-20 21-41");
        QCOMPARE(stretchesOf(repeats.at(1)), "3-11 12-20 24-32 33-41");
    }

    void headsLieSideBySide() {
        QCOMPARE(stretchesOf(checkedRepeats(*layersOfHeads(1, 3).load()).at(0)), "1-8 9-16 17-24");
        QCOMPARE(sizesIn(layersOfHeads(3, 12)), "3x100 36x8");
    }

    void residualBlocksWithAProjectionAreAnotherBlock() {
        const ModelPtr model = residualStages({3, 4, 6, 3}).load();
        const Repeats repeats = checkedRepeats(*model);
        QCOMPARE(sizesOf(repeats), "12x7 4x8");
        QVERIFY(stretchesOf(repeats[0]).startsWith("11-17 18-24 33-39"));
    }

    void theBlockIsTheShortestPeriod() {
        QCOMPARE(sizesIn(chainOfPeriods({"Conv", "Relu"}, 12)), "12x2");
        QCOMPARE(sizesIn(chainOfPeriods({"Relu", "Relu", "Tanh", "Tanh"}, 6)), "6x4");
        QCOMPARE(sizesIn(chainOfPeriods({"Relu"}, 30'000)), "30000x1");
    }

    void manyBranchesAndManyBlocksStayWithinTheStepsAllowed() {
        Net wide;
        Net::Names towers;
        for (int tower = 0; tower < 2; ++tower) {
            const std::string root = wide.op("Exp", {"x"});
            Net::Names branches(5000);
            std::ranges::generate(branches,
                                  [&] { return wide.op("Relu", {wide.linear(wide.op("Tanh", {root}))}); });
            towers.push_back(wide.op("Sum", branches));
        }
        QCOMPARE(sizesOf(must(findRepeats(*wide.giving(wide.op("Sub", towers)).load()))), "2x15002 10000x3");

        constexpr std::size_t kinds = 2000;
        Net varied;
        std::string x = "x";
        for (std::size_t block = 0; block < 3 * kinds; ++block) {
            const std::size_t kind = block / 3;
            const std::string branch = varied.op("LeakyRelu", {varied.linear(x)});
            varied.set("alpha", static_cast<float>(kind));
            x = varied.op("Add", {x, branch});
        }
        QCOMPARE(must(findRepeats(*varied.giving(x).load())).size(), kinds);
    }

    void tinyBlocksAndShapeArithmeticAreNoise() {
        QCOMPARE(sizesIn(chainOfPeriods({"Conv", "Relu"}, 3)), "");
        QCOMPARE(sizesIn(chainOfPeriods({"Shape", "Abs", "Neg"}, 8)), "");
    }

    void attributesCountButNotWhetherADefaultIsSpelledOut() {
        const auto withSlopes = [](const std::vector<float>& slopes) {
            Net net;
            std::string x = "x";
            for (const float slope : slopes) {
                x = net.op("LeakyRelu", {x});
                if (slope > 0)
                    net.set("alpha", slope);
            }
            return sizesIn(net.giving(x));
        };
        QCOMPARE(withSlopes({0.01F, 0, 0.01F, 0, 0}), "5x1");
        QCOMPARE(withSlopes({0.5F, 0.2F, 0.5F, 0.2F, 0.5F, 0.2F, 0.5F, 0.2F}), "4x2");
    }

    void labelsTellBodiesApartByStructureAlone() {
        const auto choice = [](const std::string& output, const std::string& nodes) {
            return output + " = If (c) <then_branch = t () => (float[1] r) {" + nodes +
                   "}, else_branch = e () => (float[1] s) { s = Neg (x) }>\n";
        };
        const ModelPtr model =
            modelFromText("g (bool c, float[1] x) => (float[1] y) {" +
                          choice("y", "a = Relu (x) b = Tanh (x) d = Add (a, b) r = Sub (d, a)") +
                          choice("z", "b = Tanh (x) a = Relu (x) d = Add (b, a) r = Sub (d, a)") +
                          choice("u", "a = Relu (x) b = Tanh (x) d = Add (a, b) r = Sub (d, b)") + "}");
        NodeLabels labels(*model);
        const auto labelAt = [&](std::size_t place) {
            return labels.of((*model)[model->mainGraph().nodes[place]]);
        };
        QCOMPARE(labelAt(0), labelAt(1));
        QVERIFY(labelAt(0) != labelAt(2));
    }

    void bodiesAreSearched() {
        const ModelPtr model = modelFromText(R"(g (bool c, float[1] x) => (float[1] y) { y = If (c) <
            then_branch = t () => (float[1] r) { a = Relu (x) b = Relu (a) d = Relu (b) r = Relu (d) },
            else_branch = e () => (float[1] s) { s = Neg (x) }> })");
        const Repeats repeats = checkedRepeats(*model);
        QCOMPARE(sizesOf(repeats), "4x1");
        QCOMPARE(model->idText(repeats[0].instances[3][0]), "0/then_branch/3");
    }

    void whatLiesOnACycleIsLeftOut() {
        QCOMPARE(sizesIn(modelOf(
                     "a=Relu(x) b=Relu(a) c=Relu(b) d=Relu(c) e=Add(d,y) f=Relu(e) g=Relu(f) y=Relu(g)")),
                 "4x1");
    }

    void itCanBeCancelled() {
        std::stop_source source;
        source.request_stop();
        const auto repeats = findRepeats(*timeSteps(5).load(), {source.get_token()});
        QVERIFY(!repeats && repeats.error().kind == Error::Kind::Cancelled);
    }

    void theRepeatsOfEveryModelAreSound() {
        std::size_t count = 0;
        for (const std::filesystem::path& path : allModels()) {
            if (const Result<ModelPtr> model = loadModel(path))
                count += checkedRepeats(**model).size();
        }
        QVERIFY(count > 0);
    }

    void aDisguiseChangesNothing() {
        unsigned seed = 0;
        const auto check = [&](ModelWriter model) {
            std::mt19937 random(++seed);
            const auto plain = namedSetsOf(model);
            disguise(model, random);
            QVERIFY(!plain.empty() && namedSetsOf(model) == plain);
        };
        for (int size = 2; size < 7; ++size) {
            check(preNormLayers(size));
            check(postNormLayers(size));
            check(encoderAndDecoder(size, 3));
            check(timeSteps(size));
            check(layersOfExperts(3, size));
            check(layersOfHeads(size, 4));
            check(residualStages({2, size, 3}));
        }
    }

    /// Of two nodes that nothing tells apart either may be taken, so this compares sizes.
    void randomBlocksAreSoundInAnyDisguise() {
        constexpr int cases = 400;
        int withRepeats = 0;
        for (int seed = 0; seed < cases; ++seed) {
            std::mt19937 random(seed);
            ModelWriter model = randomBlocks(random);
            const QString plain = sizesIn(model);
            disguise(model, random);
            QVERIFY2(sizesIn(model) == plain, qPrintable(QString("seed %1").arg(seed)));
            withRepeats += plain.isEmpty() ? 0 : 1;
        }
        QVERIFY(withRepeats > cases / 2);
    }

    void aQueryFindsTheInstancesAgain() {
        for (const ModelPtr& model : {timeSteps(5).load(), preNormLayers(3).load(),
                                      layersOfHeads(1, 4).load(), residualStages({3, 3}).load()}) {
            const Repeat repeat = checkedRepeats(*model).at(0);
            const Answer answer =
                must(Answer::run(*model, mustParse(must(queryForRepeat(*model, repeat)).value())));
            QCOMPARE(answer.count(), repeat.instances.size());
            for (std::size_t place = 0; place < answer.count(); ++place)
                QVERIFY(std::ranges::is_permutation(answer.matches()->list[place].nodes,
                                                    repeat.instances[place]));
        }
    }

    void aLargeBlockHasNoQuery() {
        const ModelPtr model = layersOfExperts(2, 40).load();
        QVERIFY(!must(queryForRepeat(*model, checkedRepeats(*model).at(0))));
    }
};

OPSCOPE_TEST(RepeatsTest, QCoreApplication)

} // namespace repeats_test

#include "repeats_test.moc"
