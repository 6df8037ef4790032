#include "core/diagram/architecture.h"
#include "core/diagram/diagram.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"

#include <onnx/onnx_pb.h>

namespace outline_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

const Group& groupAt(const Outline& outline, std::string_view path) {
    const auto found = std::ranges::find_if(
        outline.groups, [&](const Group& group) { return outline.pathOf(group.id) == path; });
    if (found == outline.groups.end())
        throw std::runtime_error("no such group");
    return *found;
}

std::size_t countOf(const Diagram& diagram, Diagram::Box::Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(diagram.boxes, kind, &Diagram::Box::kind));
}

} // namespace

class OutlineTest : public QObject {
    Q_OBJECT

    using Kind = Diagram::Box::Kind;

private slots:
    void groupsByMetadataAndFindsTwins() {
        const ModelPtr model = mustLoad(modelPath("llama_4_dynamo"));
        const Outline outline = *Architecture(*model).modules;
        QCOMPARE(groupAt(outline, "model/model/layers.3").twinCount, 4U);
        // The first norm of each layer has no scope, so a repeated block holds it and the module.
        QVERIFY(outline[groupAt(outline, "model/model/layers.3").parent].previous);
        QVERIFY(!outline[groupAt(outline, "model/model/layers.0").parent].previous);
    }

    void twinsAreToldApartByStructureAlone() {
        const auto twinsAfter = [](const auto& change) {
            ModelWriter writer = transformer(3);
            change(*writer.proto().mutable_graph());
            const ModelPtr model = writer.load();
            return groupAt(*Architecture(*model).modules, "net/layers.2").twinCount;
        };
        const auto firstOf = [](onnx::GraphProto& graph, std::string_view type) {
            return std::ranges::find(*graph.mutable_node(), type,
                                     [](const onnx::NodeProto& node) { return node.op_type(); });
        };
        QCOMPARE(twinsAfter([](onnx::GraphProto& graph) {
                     graph.mutable_initializer(1)->mutable_raw_data()->back() = 1;
                 }),
                 3U);
        QCOMPARE(twinsAfter([](onnx::GraphProto& graph) { graph.mutable_initializer(1)->add_dims(1); }), 2U);
        QCOMPARE(twinsAfter([&](onnx::GraphProto& graph) { firstOf(graph, "Tanh")->set_op_type("Relu"); }),
                 2U);
        // This Cast is shape arithmetic.
        QCOMPARE(twinsAfter([&](onnx::GraphProto& graph) {
                     firstOf(graph, "Cast")->mutable_attribute(0)->set_i(6);
                 }),
                 3U);
        QCOMPARE(twinsAfter([&](onnx::GraphProto& graph) {
                     onnx::AttributeProto& alpha = *firstOf(graph, "Tanh")->add_attribute();
                     alpha.set_name("alpha");
                     alpha.set_type(onnx::AttributeProto::FLOAT);
                 }),
                 2U);
        QCOMPARE(twinsAfter([&](onnx::GraphProto& graph) {
                     firstOf(graph, "Div")->mutable_input()->SwapElements(0, 1);
                 }),
                 2U);
    }

    void whatAllLayersShareBelongsToNone() {
        ModelWriter writer = transformer(4);
        writer.proto().mutable_graph()->mutable_node(0)->set_name("/net/layers.0/attention/Neg");
        const ModelPtr model = writer.load();
        QCOMPARE(groupAt(*Architecture(*model).modules, "net/layers.0").twinCount, 4U);
    }

    void aSmallModelStartsFlatAndALargeOneFolded() {
        for (const auto& [layers, operators, groups] :
             {std::array<std::size_t, 3>{4, 161, 0}, {12, 1, 12}, {40, 1, 1}}) {
            const ModelPtr model = transformer(static_cast<int>(layers)).load();
            const Outline outline = *Architecture(*model).modules;
            const Diagram diagram =
                diagramOf(*model, outline, {.folding = Folding::initial(*model, outline)});
            QCOMPARE(countOf(diagram, Kind::Operator), operators);
            QCOMPARE(countOf(diagram, Kind::Group), groups);
        }
    }

    void openingALayerSplitsItsRun() {
        const ModelPtr model = transformer(40).load();
        const Outline outline = *Architecture(*model).modules;
        Folding folding = Folding::initial(*model, outline);
        folding.openWayTo(outline, groupAt(outline, "net/layers.10/mlp").id);
        const Diagram diagram = diagramOf(*model, outline, {.folding = folding});
        std::vector<std::uint32_t> runs;
        for (const Diagram::Box& box : diagram.boxes) {
            if (box.runLength > 1)
                runs.push_back(box.runLength);
        }
        QCOMPARE(runs, (std::vector<std::uint32_t>{10, 29}));
        QCOMPARE(diagram.frames.size(), 2U);
    }

    void opensToADepth() {
        const ModelPtr model = transformer(3).load();
        const Outline outline = *Architecture(*model).modules;
        QCOMPARE(countOf(diagramOf(*model, outline, {.folding = Folding::toDepth(outline, 0)}), Kind::Group),
                 3U);
        QCOMPARE(countOf(diagramOf(*model, outline, {.folding = Folding::toDepth(outline, 1)}), Kind::Group),
                 12U);
        QCOMPARE(diagramOf(*model, outline, {.folding = Folding::toDepth(outline, 2)}).frames.size(), 15U);
    }

    void hidesShapeArithmeticAndNoData() {
        const ModelPtr model = mustLoad(modelPath("bert"));
        const Outline outline = *Architecture(*model).modules;
        const auto hiddenAmong = [&](std::string_view predicate) {
            const Walk walk = mustWalk(*model, "from " + std::string(predicate) + " through none");
            return std::pair(
                std::ranges::count_if(walk.opset(),
                                      [&](NodeId id) { return outline.traits.isShapeArithmetic[id.index]; }),
                std::ssize(walk.opset()));
        };
        const auto [hidden, all] = hiddenAmong("Shape | Gather | Unsqueeze | Concat and 'encoder' in name");
        QVERIFY(all > 100);
        QCOMPARE(hidden, all);
        QCOMPARE(
            hiddenAmong(
                "MatMul | Softmax | Transpose or 'word_embeddings' in name or Reshape and 'encoder' in name")
                .first,
            0);

        const Diagram diagram = diagramOf(*model, outline, {.hidesShapeArithmetic = true});
        QVERIFY(std::ranges::none_of(diagram.boxes, [&](const Diagram::Box& box) {
            return box.node && outline.traits.isShapeArithmetic[box.node.index];
        }));
        QCOMPARE(std::ranges::count(diagram.boxOf, noIndex), 0);
    }

    void aPartHasItsBoundaryAndContext() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        const Outline outline = *Architecture(*model).modules;
        const std::vector<NodeId> part{NodeId(1), NodeId(2)};
        const Diagram alone = diagramOf(*model, outline, {.only = part});
        QCOMPARE(countOf(alone, Kind::Operator), 2U);
        QCOMPARE(countOf(alone, Kind::Input), 1U);
        QCOMPARE(countOf(alone, Kind::Output), 1U);
        QCOMPARE(countOf(diagramOf(*model, outline, {.only = part, .context = 2}), Kind::Operator), 6U);
    }
};

OPSCOPE_TEST(OutlineTest, NoApplication)

} // namespace outline_test

#include "outline_test.moc"
