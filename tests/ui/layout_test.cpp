#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"
#include "tests/ui/scenes.h"
#include "ui/render/overlay.h"

#include <QApplication>
#include <set>

namespace layout_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QRectF rectOf(const Rect& rect) {
    return {rect.x, rect.y, rect.width, rect.height};
}

QPointF pointOf(const Point& point) {
    return {point.x, point.y};
}

bool touches(const QRectF& rect, const QPointF& point) {
    return rect.adjusted(-0.5, -0.5, 0.5, 0.5).contains(point);
}

bool isInside(const Diagram& diagram, std::uint32_t frame, std::uint32_t outer) {
    while (frame != noIndex && frame != outer)
        frame = diagram.frames[frame].parent;
    return frame == outer;
}

/// Each of these returns what is wrong, or nothing.
QString overlaps(const Scene& scene) {
    const Diagram& diagram = scene.diagram();
    for (std::uint32_t box = 0; box < diagram.boxes.size(); ++box) {
        const QRectF room = rectOf(scene.geometry().boxes[box]);
        if (room.isEmpty() || !scene.bounds().contains(room))
            return QString("box %1 has no place").arg(box);
        if (scene.boxesIn(room) != std::vector{box} || !scene.stubsIn(room).empty())
            return QString("box %1 overlaps something").arg(box);
        const std::uint32_t own = diagram.boxes[box].frame;
        if (own != noIndex && !scene.frameRect(own).contains(room))
            return QString("box %1 is outside its frame").arg(box);
        if (!std::ranges::all_of(scene.framesIn(room),
                                 [&](std::uint32_t frame) { return isInside(diagram, own, frame); }))
            return QString("box %1 is in a frame that is not its own").arg(box);
    }
    for (std::uint32_t stub = 0; stub < scene.geometry().stubs.size(); ++stub) {
        if (scene.stubsIn(scene.stubRect(stub)).size() != 1)
            return QString("stub %1 overlaps another").arg(stub);
    }
    return {};
}

QString wiresThroughBoxes(const Scene& scene) {
    for (std::uint32_t wire = 0; wire < scene.geometry().wires.size(); ++wire) {
        const std::span<const Point> knots = scene.knots(wire);
        for (std::size_t place = 1; place < knots.size(); ++place) {
            const QRectF swept = QRectF(pointOf(knots[place - 1]), pointOf(knots[place])).normalized();
            const QRectF inner =
                scene.isTopDown() ? swept.adjusted(0, 1, 0, -1) : swept.adjusted(1, 0, -1, 0);
            if (inner.width() >= 0 && inner.height() >= 0 && !scene.boxesIn(inner).empty())
                return QString("wire %1 runs through a box").arg(wire);
        }
    }
    return {};
}

/// Follows a link's stretches from its source. A stub is the only way across a gap.
bool isUnbroken(const Scene& scene, std::uint32_t link) {
    std::vector<std::pair<QPointF, QPointF>> stretches;
    for (const std::uint32_t last : scene.geometry().linkWires[link]) {
        std::uint32_t first = last;
        for (; scene.geometry().wires[first].upstream != noIndex;
             first = scene.geometry().wires[first].upstream) {
            if (pointOf(scene.knots(first).front()) !=
                pointOf(scene.knots(scene.geometry().wires[first].upstream).back()))
                return false;
        }
        stretches.emplace_back(pointOf(scene.knots(first).front()), pointOf(scene.knots(last).back()));
    }
    const auto atStub = [&](const QPointF& point) {
        return !scene.stubsIn(QRectF(point, QSizeF(0, 0)).adjusted(-0.5, -0.5, 0.5, 0.5)).empty();
    };
    const QRectF source = rectOf(scene.geometry().boxes[scene.diagram().links[link].from]);
    const QRectF target = scene.cardRect(scene.diagram().links[link].to);
    int starts = 0;
    int ends = 0;
    int stubBalance = 0;
    for (const auto& [from, to] : stretches) {
        const auto leadsTo = [point = from](const auto& other) {
            return touches(QRectF(other.second, QSizeF(0, 0)), point);
        };
        const auto leadsOn = [point = to](const auto& other) {
            return touches(QRectF(other.first, QSizeF(0, 0)), point);
        };
        if (!(touches(source, from) || atStub(from) || std::ranges::any_of(stretches, leadsTo)) ||
            !(touches(target, to) || atStub(to) || std::ranges::any_of(stretches, leadsOn)))
            return false;
        starts += touches(source, from) ? 1 : 0;
        ends += touches(target, to) ? 1 : 0;
        stubBalance += (atStub(to) ? 1 : 0) - (atStub(from) ? 1 : 0);
    }
    return starts == 1 && ends == 1 && stubBalance == 0;
}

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
    for (std::uint32_t link = 0; link < diagram.links.size(); ++link) {
        if (!isUnbroken(scene, link))
            return QString("link %1 is neither drawn whole nor stubbed at both ends").arg(link);
    }
    return {};
}

/// How many matched nodes the picture accounts for, as boxes or within them.
std::size_t matchesShown(const Scene& scene, const Walk& walk) {
    const Overlay overlay = overlayOf(scene, walk);
    std::size_t count = 0;
    for (std::uint32_t box = 0; box < scene.diagram().boxes.size(); ++box)
        count += overlay.box(box).heldMatches + (overlay.box(box).roles.any() ? 1 : 0);
    return count;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

    static void check(const Scene& scene) {
        QCOMPARE(overlaps(scene), "");
        QCOMPARE(wiresThroughBoxes(scene), "");
        QCOMPARE(missingEdges(scene), "");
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
        const Geometry first = LayoutEngine().layOut(composition->sketch).value().geometry;
        const Geometry second = LayoutEngine().layOut(composition->sketch).value().geometry;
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
