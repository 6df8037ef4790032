#include "core/layout/placer.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/large_models.h"
#include "tests/support/queries.h"
#include "tests/ui/scene_checks.h"
#include "ui/render/overlay.h"

#include <QApplication>
#include <random>
#include <set>

namespace layout_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QString missingEdges(const Scene& scene) {
    const Diagram& diagram = scene.diagram();
    const Model& model = scene.model();
    std::multiset<std::pair<ValueId, NodeId>> shown;
    for (const Diagram::Edge& edge : diagram.edges)
        shown.emplace(edge.value, edge.consumer);
    for (const Diagram::Box& box : diagram.boxes) {
        for (const Diagram::Row& row : box.rows)
            shown.emplace(row.value, box.node);
    }
    for (const NodeId id : model[scene.composition().view.graph].nodes) {
        const std::uint32_t box = diagram.boxOf[id.index];
        for (const ValueId input : model[id].inputs) {
            const bool isFoldedAway =
                input && diagram.boxes[box].group &&
                (model[input].isConstant ||
                 (model[input].producer && diagram.boxOf[model[input].producer.index] == box));
            if (input && !isFoldedAway &&
                std::cmp_not_equal(shown.count({input, id}), std::ranges::count(model[id].inputs, input)))
                return "an edge into " + QString::fromStdString(model.mention(id)) + " is not shown";
        }
    }
    return {};
}

RevisionPtr revisionOf(const ModelWriter& writer) {
    return std::make_shared<const Revision>(writer.load());
}

/// The cards of the nodes of one type, in the model's order.
std::vector<QRectF> cardsOf(const Scene& scene, std::string_view type) {
    std::vector<QRectF> cards;
    for (const Node& node : scene.model().nodes) {
        if (node.op->type == type)
            cards.push_back(scene.cardRect(scene.boxOf(node.id)));
    }
    return cards;
}

/// A row ends where the next card lies wholly below its first.
std::size_t rowsAmong(std::vector<QRectF> cards) {
    std::ranges::sort(cards, {}, &QRectF::top);
    const auto rest = std::ranges::unique(
        cards, [](const QRectF& first, const QRectF& next) { return next.top() < first.bottom(); });
    return cards.size() - rest.size();
}

/// The farthest that a curve goes sideways. Rails do not count.
double widestSwing(const Scene& scene) {
    double widest = 0;
    for (std::uint32_t wire = 0; wire < scene.geometry().wires.size(); ++wire) {
        const std::span<const Point> knots = scene.knots(wire);
        for (std::size_t place = 1; place < knots.size(); ++place) {
            if (knots[place].y != knots[place - 1].y)
                widest = std::max(widest, std::abs(knots[place].x - knots[place - 1].x));
        }
    }
    return widest;
}

/// Boxes and waypoints in all requests, for each box and link of the sketch.
double verticesPerPart(const Sketch& sketch) {
    std::size_t vertices = 0;
    const DotSolver counting = [&](std::span<const DotRequest* const> requests,
                                   const auto& deliver) -> Result<void> {
        for (std::size_t index = 0; index < requests.size(); ++index) {
            vertices += requests[index]->widths.size();
            deliver(index, DotReply(requests[index]->widths.size()));
        }
        return {};
    };
    layOut(sketch, counting).value();
    return static_cast<double>(vertices) / static_cast<double>(sketch.boxes.size() + sketch.links.size());
}

/// Vertex `rank * width + place` has edges from two of the rank above.
DotRequest tangle(int ranks, int width) {
    std::minstd_rand lots(static_cast<unsigned>(ranks));
    const auto draw = [&](int count) { return static_cast<int>(lots() % static_cast<unsigned>(count)); };
    DotRequest request;
    for (int vertex = 0; vertex < ranks * width; ++vertex) {
        request.widths.push_back(12 + 2 * draw(80));
        if (vertex >= width) {
            request.edges.push_back({vertex - width, vertex, 1 + 7 * draw(2)});
            request.edges.push_back(
                {vertex - width - vertex % width + (vertex + 1 + draw(3)) % width, vertex});
        }
    }
    return request;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

    static void check(const Scene& scene) {
        QCOMPARE(overlaps(scene), "");
        QCOMPARE(wiresThroughBoxes(scene), "");
        QCOMPARE(missingEdges(scene), "");
        QCOMPARE(brokenLinks(scene), "");
    }

private slots:
    void everyModelIsDrawnSoundly_data() {
        QTest::addColumn<QString>("path");
        for (const std::filesystem::path& path : allModels())
            QTest::newRow(path.stem().c_str()) << QString::fromStdString(path.string());
    }

    void everyModelIsDrawnSoundly() {
        QFETCH(const QString, path);
        const auto revision = std::make_shared<const Revision>(mustLoad(path.toStdString()));
        const Model& model = *revision->model;
        const Outline& outline = revision->outline;
        const Walk walk =
            mustWalk(model, "from not id.startswith('fn') through not is_computing_op to is_computing_op");

        const std::vector<std::pair<Folding, Flow>> views{{Folding(), Flow::TopDown},
                                                          {Folding::initial(model, outline), Flow::TopDown},
                                                          {Folding::toDepth(outline, 1), Flow::LeftRight},
                                                          {Folding::toDepth(outline, 99), Flow::TopDown}};
        for (const auto& [folding, flow] : views) {
            const ScenePtr scene = layOutScene(revision, {.folding = folding}, {.flow = flow});
            check(*scene);
            // Folding changes no query's answer.
            QCOMPARE(matchesShown(*scene, walk), walk.opset().size());
        }
        for (const Graph& graph : std::span(model.graphs).subspan(1))
            check(*layOutScene(revision, {.graph = graph.id}));
    }

    void hardShapesAreDrawnSoundly() {
        for (const ModelWriter& writer :
             {unrolledCell(50), denseBlock(12), denseBlock(60), wideMixture(70), namedMixture(20),
              parallelHeads(90), parallelHeads(2500), cachingDecoder(12)}) {
            const RevisionPtr revision = revisionOf(writer);
            for (const Flow flow : {Flow::TopDown, Flow::LeftRight}) {
                check(*layOutScene(revision, {}, {.flow = flow}));
                for (const std::uint32_t depth : {1U, 2U, 99U})
                    check(*layOutScene(revision, {.folding = Folding::toDepth(revision->outline, depth)},
                                       {.flow = flow}));
            }
        }
    }

    void expertsStandSideBySide() {
        const RevisionPtr revision = revisionOf(namedMixture(64));
        for (const Folding& folding :
             {Folding(), Folding::toDepth(revision->outline, 1), Folding::toDepth(revision->outline, 99)}) {
            const ScenePtr scene = layOutScene(revision, {.folding = folding});
            const std::vector<QRectF> experts = cardsOf(*scene, "Sigmoid");
            QCOMPARE(rowsAmong(experts), 4U);
            const std::span firstLayer = std::span(experts).first(64);
            QVERIFY(std::ranges::adjacent_find(firstLayer, std::greater_equal(), &QRectF::left) ==
                    firstLayer.end());
            QVERIFY(scene->geometry().stubs.empty());
        }
    }

    void veryManyExpertsStandInRows() {
        const ScenePtr scene = layOutScene(revisionOf(wideMixture(150)));
        QCOMPARE(rowsAmong(cardsOf(*scene, "Sigmoid")), 4U * 3U);
        QVERIFY(scene->geometry().stubs.empty());
    }

    void theStepsOfACellKeepTheirInputsAndShareATrunk() {
        const ScenePtr scene = layOutScene(revisionOf(unrolledCell(100)));
        QVERIFY(rowsAmong(cardsOf(*scene, "MatMul")) >= 100);
        QVERIFY(scene->bounds().width() < 10 * cardsOf(*scene, "MatMul").front().width());
        const std::uint32_t concat = scene->boxOf(scene->model().nodes.back().id);
        for (const Geometry::Stub& stub : scene->geometry().stubs)
            QVERIFY(scene->diagram().links[stub.link].to != concat);
    }

    void aWideFanRunsOnRails() {
        const ScenePtr scene = layOutScene(revisionOf(parallelHeads(90)));
        QVERIFY(scene->bounds().width() > 5000);
        QVERIFY(widestSwing(*scene) < 200);
    }

    void oneStubStandsForACrowd() {
        const ScenePtr scene = layOutScene(revisionOf(denseBlock(60)));
        const std::uint32_t concat = scene->diagram().links[scene->geometry().stubs.back().link].to;
        std::vector<Geometry::Stub> stubs = scene->geometry().stubs;
        std::erase_if(stubs, [&](const Geometry::Stub& stub) {
            return stub.isAtSource || scene->diagram().links[stub.link].to != concat;
        });
        QCOMPARE(stubs.size(), 4U);
        for (const Geometry::Stub& stub : stubs)
            QCOMPARE(stub.hasManySources, stub.linkCount > 1);
        QVERIFY(stubs.back().hasManySources);
    }

    void workGrowsNoFasterThanTheGraph() {
        for (const ModelWriter& writer : {unrolledCell(400), denseBlock(150), wideMixture(300)})
            QVERIFY(verticesPerPart(compose(revisionOf(writer), {}, {})->sketch) < 3);
        // Each box is read by the next and by one far on.
        Sketch ladder{.boxes = std::vector(3000, Sketch::Box{{60, 30}})};
        for (std::uint32_t box = 0; box + 200 < ladder.boxes.size(); ++box) {
            ladder.links.push_back({box, box + 1});
            ladder.links.push_back({box, box + 200});
        }
        QVERIFY(verticesPerPart(ladder) < 10);
    }

    void dotGetsOnlySmallRequests() {
        QVERIFY(suitsDot(tangle(10, 4)));
        QVERIFY(!suitsDot(tangle(200, 4)));
    }

    void thePlacerKeepsVerticesApart() {
        // Each size takes another way to its positions.
        for (const auto& [ranks, width] : {std::pair(20, 10), std::pair(200, 20), std::pair(40, 500)}) {
            const DotRequest request = tangle(ranks, width);
            const DotReply centres = placeWithoutDot(request);
            QVERIFY(centres == placeWithoutDot(request));
            std::map<std::pair<int, double>, double> rightEdges;
            for (std::size_t vertex = 0; vertex < centres.size(); ++vertex)
                rightEdges[{static_cast<int>(vertex) / width,
                            centres[vertex] - request.widths[vertex] / 2.0}] =
                    centres[vertex] + request.widths[vertex] / 2.0;
            QCOMPARE(rightEdges.size(), request.widths.size());
            QVERIFY(std::ranges::adjacent_find(rightEdges, [](const auto& one, const auto& next) {
                        return one.first.first == next.first.first && one.second > next.first.second;
                    }) == rightEdges.end());
        }
    }

    void thePlacerUntanglesAndStraightens() {
        // Two ways from 0 to 5, numbered so that they cross. The heavier is to be straight.
        const DotReply centres = placeWithoutDot(
            {{40, 100, 20, 60, 20, 40}, {{0, 1, 9}, {0, 2}, {1, 4, 9}, {2, 3, 4}, {4, 5, 9}, {3, 5}}});
        for (const std::size_t vertex : {1U, 4U, 5U})
            QCOMPARE(centres[vertex], centres[0]);
        QCOMPARE(centres[2], centres[3]);
        QCOMPARE(std::abs(centres[2] - centres[1]), 62.0);
    }

    void cyclesAreStubbed() {
        ModelWriter writer;
        writer.input("x").output("e");
        writer.node("Relu", {"x"}, {"a"}, "/outer/Relu");
        writer.node("Add", {"a", "b"}, {"b"}, "/inner/Add");
        writer.node("Neg", {"b"}, {"c"}, "/inner/Neg");
        writer.node("Abs", {"c"}, {"e"}, "/outer/Abs");
        const auto revision = std::make_shared<const Revision>(writer.load());
        for (const std::uint32_t depth : {0U, 1U}) {
            const ScenePtr scene =
                layOutScene(revision, {.folding = Folding::toDepth(revision->outline, depth)});
            check(*scene);
            QCOMPARE(scene->geometry().stubs.size(), depth == 0 ? 2U : 4U);
        }
    }

    void manyMatchesAloneStandInRows() {
        const auto revision = std::make_shared<const Revision>(transformer(60).load());
        const Walk walk = mustWalk(*revision->model, "from Sigmoid to Tanh");
        const ScenePtr scene = layOutScene(revision, {.only = walk.opset()});
        QCOMPARE(overlaps(*scene), "");
        QVERIFY(scene->bounds().width() < 3 * scene->bounds().height());
        const QRectF first = scene->cardRect(scene->boxOf(walk.opset().front()));
        const QRectF second = scene->cardRect(scene->boxOf(walk.opset()[3]));
        QVERIFY(first.top() == second.top() && first.right() < second.left());
    }

    void aCallShowsTheMatchesInItsFunction() {
        const auto revision =
            std::make_shared<const Revision>(mustLoad(modelPath("awkward/function_overloads")));
        const ScenePtr scene = layOutScene(revision);
        const Overlay overlay = overlayOf(*scene, mustWalk(*revision->model, "from Sigmoid to Mul"));
        QCOMPARE(overlay.box(scene->boxOf(NodeId(0))).heldMatches, 2U);
        QVERIFY(overlay.box(scene->boxOf(NodeId(1))).emphasis == Emphasis::Dimmed);
    }

    void anEmptyGraphHasAnEmptyScene() {
        QVERIFY(
            layOutScene(std::make_shared<const Revision>(ModelWriter().load()))->geometry().boxes.empty());
    }

    void theResidualStreamRunsStraight() {
        const auto revision = std::make_shared<const Revision>(transformer(60).load());
        for (const Folding& folding :
             {Folding(), Folding::toDepth(revision->outline, 1), Folding::toDepth(revision->outline, 2)}) {
            const ScenePtr scene = layOutScene(revision, {.folding = folding});
            std::set<double> centres;
            const Walk sums = mustWalk(*revision->model, "from name =~ 'layers\\.\\d+/Add' through none");
            for (const NodeId sum : sums.opset())
                centres.insert(scene->cardRect(scene->boxOf(sum)).center().x());
            QCOMPARE(sums.opset().size(), 120U);
            QCOMPARE(centres.size(), 1U);
            // The mask, which every layer reads, is a stub beside each.
            QVERIFY(scene->geometry().stubs.size() > 55);
        }
    }

    void repeatedLayersMakeFewDistinctRequests() {
        const auto composition = compose(std::make_shared<const Revision>(transformer(200).load()), {}, {});
        std::size_t all = 0;
        std::set<std::string> distinct;
        const DotSolver spy = [&](std::span<const DotRequest* const> requests, const auto&) -> Result<void> {
            all = requests.size();
            for (const DotRequest* request : requests)
                distinct.insert(encode(*request));
            return cancelled();
        };
        QVERIFY(!layOut(composition->sketch, spy));
        QVERIFY(all > 50);
        QVERIFY(distinct.size() < 10);
    }

    void theSameModelGivesTheSamePicture() {
        const auto composition =
            compose(std::make_shared<const Revision>(mustLoad(modelPath("bert"))), {}, {});
        const Geometry first = LayoutEngine().layOut(composition->sketch).value();
        const Geometry second = LayoutEngine().layOut(composition->sketch).value();
        QVERIFY(std::ranges::equal(first.boxes, second.boxes, {}, rectOf, rectOf));
        QVERIFY(std::ranges::equal(first.knots, second.knots, {}, pointOf, pointOf));
    }

    void whatIsInViewComesFirst() {
        const auto revision = std::make_shared<const Revision>(transformer(30).load());
        const NodeId wanted(20 * nodesPerLayer);
        const auto composition = compose(revision, {}, {}, {}, wanted);
        const DotSolver slow = [](std::span<const DotRequest* const> requests,
                                  const auto& deliver) -> Result<void> {
            // Long enough for a layout to count as slow.
            QTest::qSleep(100);
            for (std::size_t index = 0; index < requests.size(); ++index)
                deliver(index, DotReply(requests[index]->widths.size()));
            return {};
        };
        std::vector<Geometry> previews;
        QVERIFY(layOut(composition->sketch, slow, {},
                       [&](Geometry geometry) { previews.push_back(std::move(geometry)); })
                    .value()
                    .complete);
        QVERIFY(!previews.empty() && !previews.front().complete);
        QVERIFY(previews.front().boxes[composition->diagram.boxOf[wanted.index]].width > 0);
        QCOMPARE(previews.front().boxes.front().width, 0.0);
    }
};

OPSCOPE_TEST(LayoutTest, QApplication)

} // namespace layout_test

#include "layout_test.moc"
