#include "tests/runner/runner.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"
#include "tests/ui/scenes.h"
#include "tests/ui/window_driver.h"
#include "ui/figures/picture_formats.h"
#include "ui/render/scene_painter.h"

#include <QPainter>

#include <cmath>
#include <set>

namespace legibility_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// As WCAG 2 defines it.
double contrastOf(const QColor& one, const QColor& other) {
    const auto luminance = [](const QColor& color) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) +
               0.0722 * linear(color.blueF());
    };
    const auto [darker, lighter] = std::minmax({luminance(one), luminance(other)});
    return (lighter + 0.05) / (darker + 0.05);
}

ScenePtr sceneOf(const ModelPtr& model, const Style& style = {}) {
    return layOutScene(std::make_shared<const Revision>(model), {}, style);
}

/// The label at the arrowhead through which each input of a node comes, or "-".
QStringList labelsByInput(const Scene& scene, NodeId node) {
    const std::uint32_t box = scene.boxOf(node);
    const std::vector<Inlets::Label> labels = inletLabelsOf(scene, box, Typography());
    QStringList texts(std::ssize(scene.model()[node].inputs), "-");
    for (const Diagram::Edge& edge : scene.diagram().edges) {
        for (const Inlets::Label& label : labels) {
            if (edge.consumer == node &&
                std::ranges::count(scene.geometry().linkWires[edge.link], label.wire) > 0)
                texts[edge.slot] = label.text;
        }
    }
    return texts;
}

/// One value goes to `count` nodes, and one node takes all of those.
ModelPtr fanOf(int count) {
    ModelWriter writer;
    writer.input("x").node("Relu", {"x"}, {"hub"});
    ModelWriter::Names branches;
    for (int branch = 0; branch < count; ++branch)
        writer.node("Neg", {"hub"}, {branches.emplace_back("b" + std::to_string(branch))});
    writer.node("Concat", branches, {"y"});
    return writer.output("y").load();
}

QImage imageOf(const Scene& scene, const Overlay& overlay, const QPointF& middle, double zoom,
               QImage::Format format = QImage::Format_RGB32) {
    QImage image(500, 400, format);
    image.fill(Theme::light().canvas);
    QPainter painter(&image);
    painter.setTransform(
        QTransform::fromTranslate(250, 200).scale(zoom, zoom).translate(-middle.x(), -middle.y()));
    const Typography fonts;
    ScenePainter(painter, scene, Theme::light(), fonts, zoom)
        .paint(overlay, painter.transform().inverted().mapRect(QRectF(image.rect())));
    return image;
}

QStringList namesOf(const std::vector<GroupLabel>& labels) {
    QStringList names;
    for (const GroupLabel& label : labels)
        names << label.text;
    return names;
}

} // namespace

class LegibilityTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void dimmedTextCanBeReadInTheDark() {
        const Theme& theme = Theme::dark();
        for (const auto fade : {&Theme::dimmed, &Theme::setAside}) {
            const auto faded = [&](const QColor& color) { return (theme.*fade)(color); };
            for (const QColor& ground : {theme.canvas, mixed(theme.groupFill, theme.canvas, 0.62),
                                         faded(theme.card), faded(theme.groupFill), faded(theme.pill)}) {
                for (const QColor& ink : {theme.text, theme.mutedText, theme.accent})
                    QVERIFY2(contrastOf(faded(ink), ground) >= 4.5, qPrintable(ink.name() + ground.name()));
            }
            for (const QColor& header : theme.families)
                QVERIFY2(contrastOf(faded(Qt::white), faded(header)) >= 4.5, qPrintable(header.name()));
        }
        const Theme& light = Theme::light();
        for (const QColor& ink : {light.text, light.mutedText, light.accent})
            QVERIFY(contrastOf(light.dimmed(ink), light.canvas) >= 2.2);
    }

    void edgesIntoAMatchAreNotDimmed() {
        ModelWriter writer;
        writer.input("x").node("Neg", {"x"}, {"a"});
        writer.node("Sub", {"a", "x"}, {"b"});
        writer.node("Relu", {"b"}, {"c"});
        writer.node("Abs", {"c"}, {"y"});
        const ScenePtr scene = sceneOf(writer.load());
        const Overlay overlay = overlayOf(*scene, mustWalk(scene->model(), "from Sub to Relu"));
        constexpr std::array byConsumer{Emphasis::Dimmed, Emphasis::Plain, Emphasis::Lit, Emphasis::Dimmed};
        QCOMPARE(scene->diagram().edges.size(), 5U);
        for (const Diagram::Edge& edge : scene->diagram().edges)
            QVERIFY(overlay.link(edge.link).emphasis == byConsumer.at(edge.consumer.index));
    }

    void arrowheadsTellTheOrderOfInputsWhereItMatters() {
        ModelWriter writer;
        writer.input("x").input("y").input("z").weight("w", {1}, {2});
        writer.node("Sub", {"y", "x"}, {"a"});
        writer.node("Add", {"y", "x"}, {"b"});
        writer.node("Div", {"w", "x"}, {"c"});
        writer.node("Where", {"c", "a", "b"}, {"d"});
        writer.node("Concat", {"z", "d", "w", "a"}, {"e"});
        const ModelPtr model = writer.load();
        for (const Flow flow : {Flow::TopDown, Flow::LeftRight}) {
            const ScenePtr scene = sceneOf(model, {.flow = flow});
            QCOMPARE(labelsByInput(*scene, NodeId(0)).join(' '), "A B");
            QCOMPARE(labelsByInput(*scene, NodeId(1)).join(' '), "- -");
            QCOMPARE(labelsByInput(*scene, NodeId(2)).join(' '), "- -");
            QVERIFY(encode({{Picture{scene}}}, PictureFormat::Svg).value().contains(">A</text>"));
        }
        QCOMPARE(labelsByInput(*sceneOf(model), NodeId(3)).join(' '), "0 1 2");
        QCOMPARE(labelsByInput(*sceneOf(model), NodeId(4)).join(' '), "0 1 - 3");
        QCOMPARE(labelsByInput(*sceneOf(model, {.showsWeights = false}), NodeId(2)).join(' '), "- B");
    }

    void eachOfTenArrowheadsHasItsNumber() {
        for (int count = 3; count <= 10; ++count) {
            ModelWriter writer;
            ModelWriter::Names inputs;
            QStringList numbers;
            for (int input = 0; input < count; ++input) {
                writer.input(inputs.emplace_back("x" + std::to_string(input)));
                numbers << QString::number(input);
            }
            writer.node("Concat", inputs, {"y"});
            const ScenePtr scene = sceneOf(writer.load());
            QCOMPARE(labelsByInput(*scene, NodeId(0)), numbers);
            QVERIFY(encode({{Picture{scene}}}, PictureFormat::Dot)
                        .value()
                        .contains("headlabel=\"" + numbers.back().toUtf8() + '"'));
        }
    }

    void badgesKeepClearOfArrowheads() {
        const ModelPtr model = mustLoad(modelPath("bert"));
        const Typography fonts;
        for (const Style& style : {Style(), Style{.showsNames = false}, Style{.flow = Flow::LeftRight}}) {
            const ScenePtr scene = sceneOf(model, style);
            Highlight highlight(*model);
            highlight.add(mustWalk(*model, "from is_computing_op"));
            for (const Node& node : model->nodes)
                highlight.badge(node.id, "already fused", Ink::Fault);
            const Overlay overlay(*scene, highlight);
            std::size_t checked = 0;
            for (const Diagram::Edge& edge : scene->diagram().edges) {
                const std::uint32_t box = scene->diagram().links[edge.link].to;
                const QPointF tip = tipOf(*scene, scene->geometry().linkWires[edge.link].back());
                const QRectF arrowhead =
                    (scene->isTopDown() ? QRectF(-4, -8, 8, 8) : QRectF(-8, -4, 8, 8)).translated(tip);
                for (const PlacedBadge& badge : placeBadges(*scene, box, overlay, Theme::light(), fonts)) {
                    QVERIFY(!badge.rect.intersects(arrowhead));
                    ++checked;
                }
            }
            QVERIFY(checked > 1000);
        }
    }

    void aFanIsOneLineInFullColourThatCanBeClicked() {
        const ScenePtr scene = sceneOf(fanOf(90));
        const QRectF hub = scene->cardRect(scene->boxOf(NodeId(0)));
        const double foot = scene->shapeRect(scene->boxOf(NodeId(0))).bottom();
        const double branches = scene->cardRect(scene->boxOf(NodeId(1))).top();
        // Half way between two branches, well to the side of the hub.
        std::set<double> middles;
        for (std::uint32_t branch = 1; branch <= 90; ++branch)
            middles.insert(scene->cardRect(scene->boxOf(NodeId(branch))).center().x());
        const bool isRightLonger = *middles.rbegin() - hub.center().x() > hub.center().x() - *middles.begin();
        const auto next = middles.lower_bound(hub.center().x() + (isRightLonger ? 600 : -600));
        const QPointF spot((*next + *std::prev(next)) / 2, (foot + branches) / 2);
        const QImage image = imageOf(*scene, {}, spot + QPointF(0, 0.5), 1);
        int inked = 0;
        int darkest = 255;
        for (int y = 200 - static_cast<int>(branches - foot) / 2; y < 200 + (branches - foot) / 2 - 1; ++y) {
            inked += image.pixelColor(250, y) != Theme::light().canvas ? 1 : 0;
            darkest = std::min(darkest, qGray(image.pixel(250, y)));
        }
        QVERIFY2(inked >= 1 && inked <= 3, qPrintable(QString::number(inked)));
        QVERIFY(darkest < qGray(mixed(Theme::light().wire, Theme::light().canvas, 0.55).rgb()));
        QVERIFY(scene->hitAt(spot, 4).item == Item(scene->model().nodes[0].outputs[0]));
    }

    void theRasterDrawsWhatQPainterWould() {
        const ModelPtr model = mustLoad(modelPath("bert"));
        for (const Flow flow : {Flow::TopDown, Flow::LeftRight}) {
            const ScenePtr scene = sceneOf(model, {.flow = flow});
            const Walk walk = mustWalk(*model, "from MatMul through Mul | Add to Softmax");
            const QPointF middle = scene->cardRect(scene->boxOf(walk.opset().front())).topLeft();
            for (const double zoom : {0.45, 0.8, 1.7, 5.0}) {
                const QImage own = imageOf(*scene, overlayOf(*scene, walk), middle, zoom);
                // The raster does not take this format.
                const QImage qt =
                    imageOf(*scene, overlayOf(*scene, walk), middle, zoom, QImage::Format_RGB888);
                int differing = 0;
                for (int y = 0; y < own.height(); ++y) {
                    for (int x = 0; x < own.width(); ++x)
                        differing += std::abs(qGray(own.pixel(x, y)) - qGray(qt.pixel(x, y))) > 64 ? 1 : 0;
                }
                QVERIFY2(differing < 150, qPrintable(QString("%1 at %2").arg(differing).arg(zoom)));
            }
        }
    }

    void aPartOfTheCanvasIsPaintedAsTheWholeIs() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "from MatMul through Mul | Add to Softmax");
        driver.press(Qt::Key_F3);
        const auto paint = [&](const QRegion& region) {
            QImage image(driver.canvas().size(), QImage::Format_RGB32);
            image.fill(Qt::magenta);
            driver.canvas().render(&image, region.boundingRect().topLeft(), region, {});
            return image;
        };
        const QRect middle = driver.canvas().rect().adjusted(151, 103, -202, -97);
        const QRegion ring = QRegion(middle) - middle.adjusted(97, 90, -130, -85);
        const QImage whole = paint(driver.canvas().rect());
        const QImage part = paint(ring);
        for (int y = 0; y < whole.height(); ++y) {
            for (int x = 0; x < whole.width(); ++x) {
                if (ring.contains(QPoint(x, y)))
                    QVERIFY(std::abs(qGray(part.pixel(x, y)) - qGray(whole.pixel(x, y))) < 48);
                else
                    QVERIFY(part.pixelColor(x, y) == Qt::magenta);
            }
        }
    }

    void fromAfarGroupsHaveLabels_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("expected");
        QTest::newRow("flat") << "resnet50" << "unfold" << "layer3";
        QTest::newRow("closed") << "resnet50" << "depth-1" << "layer3";
        QTest::newRow("framed") << "bert" << "depth-4" << "layer.4";
        QTest::newRow("long") << "bert" << "unfold" << "layer.4";
    }

    void fromAfarGroupsHaveLabels() {
        QFETCH(QString, model);
        QFETCH(QString, command);
        QFETCH(QString, expected);
        WindowDriver driver;
        driver.open(modelFile(qPrintable(model)));
        driver.trigger(qPrintable(command));
        for (const bool isAcross : {false, true}) {
            driver.trigger("fit");
            QVERIFY(driver.camera().zoom() < ScenePainter::detailZoom);
            driver.canvas().repaint();
            const std::vector<GroupLabel>& labels = driver.canvas().groupLabels();
            QVERIFY2(isAcross ? labels.size() >= 3 : namesOf(labels).contains(expected),
                     qPrintable(namesOf(labels).join(' ')));
            for (const GroupLabel& label : labels) {
                QVERIFY(QRectF(driver.canvas().rect()).contains(label.rect));
                QCOMPARE(
                    std::ranges::count_if(
                        labels, [&](const GroupLabel& other) { return other.rect.intersects(label.rect); }),
                    1);
            }
            driver.trigger("left-right");
        }
    }

    void anOpenGroupsTitleStaysInViewAndClosesIt() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        const NodeId softmax = mustWalk(driver.model(), "from Softmax through none").opset()[5];
        driver.document().view.reveal({softmax});
        driver.settle();
        driver.canvas().repaint();
        const std::vector<GroupLabel> labels = driver.canvas().groupLabels();
        const auto layer = std::ranges::find(labels, "layer.5", &GroupLabel::text);
        QVERIFY2(layer != labels.end(), qPrintable(namesOf(labels).join(' ')));
        QVERIFY(driver.scene().frameRect(layer->hit.index).top() < driver.camera().visibleArea().top());
        QTest::mouseClick(&driver.canvas(), Qt::LeftButton, {},
                          layer->rect.topLeft().toPoint() + QPoint(10, 10));
        driver.settle();
        QVERIFY(driver.document().view.settings().folding[layer->group] == Fold::Closed);
        QVERIFY(
            driver.camera().visibleArea().intersects(driver.scene().cardRect(driver.scene().boxOf(softmax))));
    }
};

OPSCOPE_TEST(LegibilityTest, QApplication)

} // namespace legibility_test

#include "legibility_test.moc"
