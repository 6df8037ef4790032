#include "tests/runner/runner.h"
#include "tests/support/large_models.h"
#include "tests/support/queries.h"
#include "tests/ui/scene_checks.h"
#include "tests/ui/window_driver.h"
#include "ui/figures/picture_formats.h"
#include "ui/render/overview_fit.h"

namespace overview_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// The canvas of a window of 1440×900, without its margins, at the zoom that makes text 9 pixels high.
constexpr Extent screen{767, 813};

ScenePtr overviewOf(const ModelPtr& model, Flow flow = Flow::TopDown) {
    static LayoutEngine engine;
    const auto revision = std::make_shared<const Revision>(model);
    const Style style{.flow = flow};
    return layOutScene(
        revision,
        PageFitter{revision, {}, style, engine}.overview(Outline::rootOf(mainGraphId), screen).value(),
        style);
}

/// Of the boxes and frames that stand for several.
QStringList talliesIn(const Scene& scene) {
    QStringList tallies;
    for (const auto* cards : {&scene.composition().frameCards, &scene.composition().cards}) {
        for (const Card& card : *cards) {
            if (!card.tally.isEmpty())
                tallies << card.tally;
        }
    }
    return tallies;
}

std::uint32_t boxTitled(const Scene& scene, const QString& title) {
    const std::vector<Card>& cards = scene.composition().cards;
    const auto found = std::ranges::find(cards, title, &Card::title);
    WindowDriver::require(found != cards.end(), "no box is titled " + title.toStdString());
    return static_cast<std::uint32_t>(found - cards.begin());
}

} // namespace

class OverviewTest : public QObject {
    Q_OBJECT

    static void openOnOverview(WindowDriver& driver, const char* model, const QString& query = {}) {
        driver.workspace.changePreferences(
            [](Preferences& preferences) { preferences.opensOnOverview = true; });
        driver.open(modelFile(model), query);
    }

    static bool showsAllReadably(const WindowDriver& driver) {
        return driver.camera().zoom() >= 0.9 &&
               driver.camera().visibleArea().contains(driver.scene().bounds());
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void everyModelFitsTheScreenAndKeepsItsAnswer_data() {
        QTest::addColumn<QString>("path");
        for (const std::filesystem::path& path : allModels())
            QTest::newRow(path.stem().c_str()) << QString::fromStdString(path.string());
    }

    void everyModelFitsTheScreenAndKeepsItsAnswer() {
        QFETCH(const QString, path);
        const ModelPtr model = mustLoad(path.toStdString());
        const Walk walk =
            mustWalk(*model, "from not id.startswith('fn') through not is_computing_op to is_computing_op");
        const ScenePtr down = overviewOf(model);
        QVERIFY(down->bounds().width() <= screen.width && down->bounds().height() <= screen.height);

        const RevisionPtr& revision = down->composition().revision;
        View blocks{.hidesQuantizers = true,
                    .outline = revision->architecture.outlineWith(*model, {.known = true, .repeated = true})};
        blocks.folding.closeBlocks(*blocks.outline, revision->outline);
        for (const ScenePtr& scene :
             {down, overviewOf(model, Flow::LeftRight), layOutScene(revision, blocks)}) {
            QCOMPARE(overlaps(*scene), "");
            QCOMPARE(wiresThroughBoxes(*scene), "");
            QCOMPARE(brokenLinks(*scene), "");
            QCOMPARE(matchesShown(*scene, walk), walk.opset().size());
        }
    }

    void aLayerIsDrawnOnceForAllItsTwins() {
        const ModelPtr model = mustLoad(modelPath("bert"));
        const ScenePtr scene = overviewOf(model);
        QCOMPARE(talliesIn(*scene), QStringList{"×12"});
        QVERIFY(encode({{Picture{scene}}}, PictureFormat::Dot).value().contains("×12\", labeljust"));
        const Overlay overlay = overlayOf(*scene, mustWalk(*model, "from Erf through none"));
        QCOMPARE(overlay.box(boxTitled(*scene, "GELU")).heldMatches, 12U);
        const Overlay sums =
            overlayOf(*scene, mustWalk(*model, "from name =~ 'attention/output/Add$' through none"));
        QCOMPARE(sums.box(boxTitled(*scene, "Add")).heldMatches, 12U);
    }

    void aLongChainWrapsIntoColumns() {
        const ScenePtr scene = overviewOf(mustLoad(modelPath("resnet50")));
        QVERIFY(std::ranges::any_of(scene->geometry().wires, &Geometry::Wire::isReturn));
    }

    void aCountIsOnlyOnWhatStandsForThatMany() {
        const auto revision = std::make_shared<const Revision>(mustLoad(modelPath("bert")));
        View view{.folding = Folding::initial(*revision->model, revision->outline)};
        const ScenePtr apart = layOutScene(revision, view);
        QCOMPARE(talliesIn(*apart), QStringList());
        QStringList lines;
        for (const Card::Line& line : apart->composition().cards[boxTitled(*apart, "layer.3")].lines)
            lines << line.text;
        QCOMPARE(lines, (QStringList{"attention, LayerNorm, MLP with GELU", "batch×seq×24 → same",
                                     "66 operators · 4.87 k parameters"}));
        view.folding.stacksRuns = true;
        QCOMPARE(talliesIn(*layOutScene(revision, view)), QStringList{"×12"});
    }

    void anOpenedLayerStacksItsExperts() {
        const auto revision = std::make_shared<const Revision>(namedMixture(64).load());
        View view{.folding = Folding::initial(*revision->model, revision->outline)};
        const auto router = std::ranges::find(revision->model->nodes, "Softmax", &Node::type);
        view.folding.openWayTo(revision->outline, revision->outline.groupOf[router->id.index]);
        QCOMPARE(talliesIn(*layOutScene(revision, view)), QStringList{"×64"});
    }

    void modelsWithoutNamesOpenFoldedByTheirRepeats() {
        const auto openedTallies = [](const ModelWriter& writer, bool opensFirst) {
            const auto revision = std::make_shared<const Revision>(writer.load());
            View view{.folding = Folding::initial(*revision->model, revision->outline)};
            if (opensFirst)
                view.folding.set(revision->outline.groups.front().children.front(), Fold::Open);
            return talliesIn(*layOutScene(revision, view));
        };
        // The first step reads its state from constants.
        QCOMPARE(openedTallies(unrolledCell(50), false), QStringList{"×49"});
        QCOMPARE(openedTallies(wideMixture(26), true), QStringList{"×26"});
    }

    void aCacheIsStackedByItsNames() {
        const ScenePtr scene = overviewOf(cachingDecoder(20).load());
        std::vector<std::uint32_t> stacks;
        for (const Diagram::Box& box : scene->diagram().boxes) {
            if (box.value && box.runLength > 1)
                stacks.push_back(box.runLength);
        }
        QCOMPARE(stacks, (std::vector<std::uint32_t>(4, 20)));
    }

    void aLargeModelOpensOnItsOverviewAndASmallOneDoesNot() {
        WindowDriver driver;
        openOnOverview(driver, "resnet50");
        QVERIFY(driver.document().view.isOverview());
        QVERIFY(showsAllReadably(driver));
        QVERIFY(!driver.document().history.canGoBack());
        driver.window.resize(1300, 760);
        driver.settle();
        QVERIFY(showsAllReadably(driver));
        QVERIFY(!driver.document().history.canGoBack());

        openOnOverview(driver, "awkward/duplicate_node_names");
        QVERIFY(!driver.document().view.isOverview());
        driver.trigger("opens-on-overview");
        driver.open(modelFile("bert"));
        QVERIFY(!driver.document().view.isOverview());
    }

    void oneKeyGoesToTheSelectedPlaceAndBack() {
        WindowDriver driver;
        openOnOverview(driver, "bert");
        QTest::mouseClick(&driver.canvas(), Qt::LeftButton, {},
                          driver.pointAt(driver.scene().itemOf(boxTitled(driver.scene(), "GELU"))) +
                              QPoint(12, 0));
        const std::vector<NodeId> gelu = driver.document().selection.selectedNodes();
        const NodeId erf =
            *std::ranges::find(gelu, "Erf", [&](NodeId id) { return driver.model()[id].type(); });
        driver.press(Qt::Key_F4);
        QVERIFY(driver.scene().itemOf(driver.scene().boxOf(erf)) == Item(erf));
        QVERIFY(driver.canvas().rect().contains(driver.pointAt(erf)));
        driver.press(Qt::Key_F4);
        QVERIFY(showsAllReadably(driver));
        QCOMPARE(driver.scene().boxOf(erf), boxTitled(driver.scene(), "GELU"));
        driver.trigger("back");
        QVERIFY(!driver.document().view.isOverview() && driver.canvas().rect().contains(driver.pointAt(erf)));
        driver.trigger("back");
        QVERIFY(driver.document().view.isOverview() && showsAllReadably(driver));
        QVERIFY(driver.document().selection.selectedNodes() == gelu);
    }

    void backFromAWireFindsItSelectedInTheOverview() {
        WindowDriver driver;
        openOnOverview(driver, "bert");
        const Item wire = driver.model().mainGraph().inputs.front();
        driver.document().selection.choose(wire);
        driver.press(Qt::Key_F4);
        driver.trigger("back");
        QVERIFY(driver.document().view.isOverview());
        QVERIFY(driver.document().selection.selectedItems() == std::vector{wire});
    }

    void aBoxOfTheOverviewOpensInPlace() {
        WindowDriver driver;
        openOnOverview(driver, "bert");
        const Item gelu = driver.scene().itemOf(boxTitled(driver.scene(), "GELU"));
        QTest::mouseDClick(&driver.canvas(), Qt::LeftButton, {}, driver.pointAt(gelu) + QPoint(12, 0));
        driver.settle();
        QVERIFY(driver.document().view.isOverview());
        QCOMPARE(driver.scene().diagram().boxes[boxTitled(driver.scene(), "Erf")].frame,
                 driver.scene().frameOf(std::get<GroupId>(gelu)));
    }

    void aReloadKeepsWhatWasFoldedInTheOverview() {
        WindowDriver driver;
        openOnOverview(driver, "bert");
        driver.document().view.toggle(driver.scene().diagram().frames.front().group);
        driver.settle();
        driver.document().revisions.reload();
        driver.settle();
        QVERIFY(driver.document().view.isOverview());
        QVERIFY(driver.scene().diagram().frames.empty());
        QCOMPARE(talliesIn(driver.scene()), QStringList{"×12"});
    }

    void blocksAndMatchesAreFoldedByCommands() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "find Erf(Div)");
        const auto countOf = [&](const QString& title) {
            return std::ranges::count(driver.scene().composition().cards, title, &Card::title);
        };
        driver.trigger("fold-known");
        QCOMPARE(countOf("GELU"), 1);
        driver.trigger("unfold");
        QCOMPARE(countOf("Erf"), 12);
        driver.trigger("fold-matches");
        QCOMPARE(countOf("Erf") + countOf("Match 12"), 1);
        driver.trigger("fold-known");
        QCOMPARE(countOf("GELU"), 12);
        QCOMPARE(driver.document().match.answer()->count(), 12U);
        driver.document().revisions.reload();
        driver.settle();
        QCOMPARE(countOf("GELU"), 12);
        driver.trigger("fold-repeats");
        QCOMPARE(talliesIn(driver.scene()), QStringList{"×12"});
    }
};

OPSCOPE_TEST(OverviewTest, QApplication)

} // namespace overview_test

#include "overview_test.moc"
