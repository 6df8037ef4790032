#include "core/blocks/known_blocks.h"
#include "core/diagram/architecture.h"
#include "core/diagram/block_groups.h"
#include "core/diagram/box_names.h"
#include "core/diagram/diagram.h"
#include "core/measure/parameters.h"
#include "core/measure/totals.h"
#include "core/query/parser.h"
#include "core/query/query_file.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

#include <random>

namespace block_groups_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

Block blockOf(const std::string& title, std::initializer_list<std::size_t> nodes) {
    Block block{title};
    for (const std::size_t node : nodes)
        block.nodes.emplace_back(node);
    return block;
}

/// The blocks that get a group, as "outer/inner:nodes".
QString groupsOf(const Model& model, const std::vector<Block>& blocks) {
    const Outline outline = withBlocks(model, moduleOutline(model), blocks);
    QStringList texts;
    for (const Group& group : std::span(outline.groups).subspan(1)) {
        std::string text = (group.depth > 1 ? outline[group.parent].name + '/' : "") + group.name + ':';
        for (const NodeId id : outline.nodesIn(group.id))
            text += std::to_string(id.index);
        texts << QString::fromStdString(text);
    }
    return texts.join(' ');
}

bool hasCycle(const Diagram& diagram) {
    std::vector<std::size_t> waiting(diagram.boxes.size());
    for (const Diagram::Link& link : diagram.links)
        ++waiting[link.to];
    std::vector<bool> isDone(waiting.size());
    for (bool goesOn = true; std::exchange(goesOn, false);) {
        for (std::uint32_t box = 0; box < waiting.size(); ++box) {
            if (isDone[box] || waiting[box] > 0)
                continue;
            goesOn = isDone[box] = true;
            for (const Diagram::Link& link : diagram.links)
                waiting[link.to] -= link.from == box ? 1 : 0;
        }
    }
    return std::ranges::count(isDone, false) > 0;
}

} // namespace

class BlockGroupsTest : public QObject {
    Q_OBJECT

private slots:
    void theLargerWinsAndMayHoldAnother() {
        const ModelPtr model = modelOf("a=Relu(x) b=Neg(a) c=Abs(b) d=Exp(c) y=Log(d)").load();
        QCOMPARE(groupsOf(*model, {blockOf("small", {0, 1}), blockOf("large", {1, 2, 3}),
                                   blockOf("inner", {2, 3}), blockOf("same", {1, 2, 3})}),
                 "large:123 large/inner:23");
    }

    void aBlockTakesInWhatOnlyItReads() {
        const ModelPtr model =
            modelOf("s=Shape(x) t=Shape(x) a=Reshape(x,s) b=Reshape(a,t) y=Reshape(b,t)").load();
        QCOMPARE(groupsOf(*model, {blockOf("block", {2, 3})}), "block:023");
    }

    void oneThatWouldMakeACycleStaysOpen() {
        QCOMPARE(groupsOf(*modelOf("a=Relu(x) b=Neg(a) y=Add(a,b)").load(), {blockOf("skip", {0, 2})}), "");
        // Each is harmless alone.
        const ModelPtr crossed = modelOf("a=Relu(x) b=Neg(x) y=Add(a,b) z=Mul(a,b)", {"y", "z"}).load();
        QCOMPARE(groupsOf(*crossed, {blockOf("one", {0, 2}), blockOf("other", {1, 3})}), "one:02");
    }

    void randomBlocksNeverMakeACycle() {
        std::mt19937 random(14); // NOLINT(bugprone-random-generator-seed)
        std::size_t accepted = 0;
        for (int round = 0; round < 40; ++round) {
            constexpr std::size_t size = 14;
            QString wiring = "v0=Relu(x)";
            for (std::size_t node = 1; node < size; ++node)
                wiring += QString(" v%1=Add(v%2,v%3)").arg(node).arg(random() % node).arg(random() % node);
            const ModelPtr model = modelOf(wiring, {"v13"}).load();
            std::vector<Block> blocks;
            while (blocks.size() < 12) {
                const std::size_t first = random() % (size - 1);
                blocks.push_back(blockOf("", {first, first + 1 + random() % (size - 1 - first)}));
            }
            const Outline modules = moduleOutline(*model);
            const Outline outline = withBlocks(*model, modules, blocks);
            View view;
            view.folding.closeBlocks(outline, modules);
            QVERIFY(!hasCycle(diagramOf(*model, outline, view)));
            accepted += outline.groups.size() - 1;
        }
        QVERIFY(accepted > 80);
    }

    void knownBlocksAreThoseOfTheLibrary() {
        for (const std::filesystem::path& path : allModels()) {
            const ModelPtr model = mustLoad(path);
            const std::vector<Block> known = findKnownBlocks(*model);
            for (const char* name : {"attention", "conv-bn", "gelu", "group-norm", "hard-swish", "layer-norm",
                                     "linear", "mish", "qdq-pair", "rms-norm", "rotary-embedding", "silu"}) {
                const QueryFile file =
                    must(readQueryFile(sourceFile(std::string("resources/patterns/") + name + ".opq")));
                QCOMPARE(static_cast<std::size_t>(std::ranges::count(known, file.title, &Block::title)),
                         must(Answer::run(*model, must(parseQuery(file.query)))).count());
            }
        }
    }

    void summariesReadLikeTheArchitecture() {
        const auto summaryOf = [](const char* name) {
            return Architecture(*mustLoad(modelPath(name))).summary;
        };
        QCOMPARE(summaryOf("resnet50"),
                 "Conv + BatchNorm, Relu, MaxPool, 16 × (Conv + BatchNorm, Relu), GlobalAveragePool, linear");
        QVERIFY(
            mentions(summaryOf("llama_4_dynamo"), "4 × (RMSNorm, attention with RoPE, gated MLP with SiLU)"));
    }

    void aBoxCountsParametersAsTheCostsDo() {
        for (const std::filesystem::path& path : allModels()) {
            const ModelPtr model = mustLoad(path);
            const Costs costs = must(costsOf(model));
            const Architecture architecture(*model);
            const Outline& outline = *architecture.detailed;
            for (std::size_t group = 0; group < outline.groups.size();
                 group += outline.groups.size() / 8 + 1) {
                std::vector<NodeId> nodes = outline.nodesIn(GroupId(group));
                std::erase_if(nodes, [&](NodeId id) {
                    return (*model)[id].op->isConstant || (*model)[id].graph != mainGraphId;
                });
                QVERIFY2(parametersOf(*model, nodes) == breakdownOf(costs, nodes).all[Measure::Parameters],
                         path.c_str());
            }
        }
    }

    void namesLoseWhatIsShownAroundThem() {
        const auto shortened = [](std::string_view name, std::string_view frame, std::string_view neighbour) {
            return nameAmong(name, {"MatMul", frame, {&neighbour, 1}},
                             [](std::string_view text) { return text.size() <= 22; });
        };
        const std::string_view name = "/model/encoder/layer.3/attention/self/query/MatMul";
        QCOMPARE(shortened(name, "", "/model/encoder/layer.3/attention/self/Add"), "…/self/query");
        QCOMPARE(shortened(name, "", "/model/encoder/layer.2/output/Add"), "layer.3/…/self/query");
        QCOMPARE(shortened(name, "self", "/model/encoder/layer.2/output/Add"), "…/query");
        QCOMPARE(shortened("/fc/MatMul", "", "/Flatten"), "/fc/MatMul");
        QCOMPARE(rangeName("layers.0", "layers.79"), "layers.0…79");
        QCOMPARE(rangeName("stem", "head"), "stem … head");
        QCOMPARE(joinedPath("body/layer1", "layer1.0"), "body/layer1.0");
    }
};

OPSCOPE_TEST(BlockGroupsTest, NoApplication)

} // namespace block_groups_test

#include "block_groups_test.moc"
