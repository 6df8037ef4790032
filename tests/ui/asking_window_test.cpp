#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/window_driver.h"
#include "ui/showcase/match_view.h"
#include "ui/widgets/tables.h"

#include <QListWidget>

namespace asking_window_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

void clickEntry(WindowDriver& driver, QListWidget* list, QListWidgetItem* entry) {
    list->scrollToItem(entry);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(entry).center());
    driver.settle();
}

void showFromLibrary(WindowDriver& driver, const QString& title) {
    driver.trigger("library");
    auto* list = driver.find<QListWidget>("libraryList");
    clickEntry(driver, list, list->findItems(title, Qt::MatchExactly).at(0));
    driver.click(driver.find("showPattern"));
}

QStringList reached(WindowDriver& driver) {
    QStringList names;
    for (const QListWidgetItem* entry :
         driver.find<QListWidget>("reachList")->findItems("", Qt::MatchContains))
        names << entry->text();
    return names;
}

} // namespace

class AskingWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void aLibraryPatternIsShownByItsDescriptionAndAMatch() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        showFromLibrary(driver, "Attention");
        QCOMPARE(driver.label("cardTitle"), "Attention");
        QVERIFY(driver.label("cardDescription").startsWith("Softmax over the product"));
        QVERIFY(driver.all("plainEnglish").isEmpty() && driver.all("patternTree").isEmpty());
        auto* picture = driver.find<MatchView>("cardPicture");
        const auto drawn = [&] {
            std::vector<NodeId> nodes;
            for (const MatchDrawing::Chip& chip : picture->drawing().chips) {
                if (const auto* node = std::get_if<NodeId>(&chip.item))
                    nodes.push_back(*node);
            }
            return nodes;
        };
        QCOMPARE(drawn(), driver.document().match.answer()->matches()->list[0].nodes);
        driver.trigger("previous-path");
        QCOMPARE(driver.label("cardCaption"), "Match 12 of 12 in this model");
        QCOMPARE(drawn(), driver.document().match.answer()->matches()->list[11].nodes);
        QTest::mouseClick(picture, Qt::LeftButton, {}, picture->rectOf(0).center().toPoint());
        QVERIFY(driver.document().selection.currentItem() == Item(drawn().front()));

        driver.click(driver.find("editCard"));
        QVERIFY(driver.all("patternCard").isEmpty() && !driver.all("patternTree").isEmpty());
        QVERIFY(!driver.label("plainEnglish").isEmpty());
        showFromLibrary(driver, "Attention");
        QCOMPARE(driver.label("cardTitle"), "Attention");

        showFromLibrary(driver, "Mish");
        QCOMPARE(picture->message(), "This model has no match to draw.");
        driver.trigger("edit-text");
        driver.press(Qt::CTRL | Qt::Key_End);
        driver.type(" contained");
        QVERIFY(driver.all("patternCard").isEmpty() && !driver.all("patternTree").isEmpty());
    }

    void anOutputAndAGroupTellWhatFeedsThem() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        const Graph& graph = driver.model().mainGraph();
        driver.chooseFromContextMenu(driver.pointAt(graph.inputs[1]), "What Does This Feed?");
        QCOMPARE(driver.label("reachHeading"), "Reaches the model's output");
        QVERIFY(driver.document().view.overlay().box(driver.scene().boxOf(graph.outputs[0])).ink == Ink::End);

        const GroupId embeddings = std::ranges::find(driver.document().revisions.current()->outline.groups,
                                                     "embeddings", &Group::name)
                                       ->id;
        driver.activate();
        driver.chooseFromContextMenu(driver.pointAt(embeddings), "What Feeds This?");
        QCOMPARE(reached(driver), QStringList{"input_ids"});
        QVERIFY(driver.document().view.overlay().box(driver.scene().boxOf(graph.inputs[0])).ink == Ink::End);
        QVERIFY(driver.document().view.overlay().box(driver.scene().boxOf(graph.inputs[1])).ink == Ink::None);

        driver.activate();
        driver.document().selection.choose(graph.outputs[0]);
        driver.press(Qt::CTRL | Qt::Key_BracketLeft);
        QCOMPARE(reached(driver), (QStringList{"input_ids", "attention_mask"}));
        auto* list = driver.find<QListWidget>("reachList");
        clickEntry(driver, list, list->item(1));
        QVERIFY(driver.document().selection.currentItem() == Item(graph.inputs[1]));
    }

    void equalNearMissesShareAnEntry() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "find Div(1.41421, Add)");
        WindowDriver::waitUntil([&] { return driver.document().misses.explanation().has_value(); });
        auto* list = driver.find<QListWidget>("missList");
        QCOMPARE(list->count(), 1);
        QCOMPARE(list->item(0)->data(TallyRole).toString(), "×12");
        clickEntry(driver, list, list->item(0));
        const NodeId first = driver.document().misses.shown()->blockedAt;
        driver.click(driver.find("nextMiss"));
        QCOMPARE(driver.label("missMember"), "2 of 12");
        const NodeId second = driver.document().misses.shown()->blockedAt;
        QVERIFY(second != first && driver.document().view.highlight()->mark(second).ink == Ink::Fault);
        driver.click(driver.find("applyFix"));
        QCOMPARE(driver.queryText(), "find Div(Add, 1.41421)");
        QCOMPARE(driver.document().match.answer()->count(), 12U);
    }
};

OPSCOPE_TEST(AskingWindowTest, QApplication)

} // namespace asking_window_test

#include "asking_window_test.moc"
