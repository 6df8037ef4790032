#include "tests/runner/runner.h"
#include "tests/ui/window_driver.h"
#include "ui/learn/learn_panel.h"

#include <QListWidget>
#include <QMessageBox>

namespace tabs_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QStringList titlesOf(const Shell& window) {
    QStringList titles;
    for (int place = 0; place < window.tabs().count(); ++place)
        titles << window.tabs().tabText(place);
    return titles;
}

void replaceRelus(WindowDriver& driver) {
    driver.document().query.edit("find Relu($a) replace Elu($a)");
    driver.trigger("rewrite");
    driver.click(driver.find("applyToAll"));
    driver.click(driver.find("closeRewrite"));
    driver.activate();
}

void answer(WindowDriver& driver, const char* question, QMessageBox::StandardButton button) {
    driver.click(driver.find<QMessageBox>(question)->button(button));
}

} // namespace

class TabsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void eachHasItsOwnQueryViewAndUndo() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Relu");
        QVERIFY(driver.all("documentTabs").isEmpty());
        driver.document().selection.choose(NodeId(2));
        driver.open(modelFile("bert"), "find Softmax");
        QCOMPARE(titlesOf(driver.window), QStringList({"resnet_small.onnx", "bert.onnx"}));
        QCOMPARE(driver.window.windowTitle(), "bert.onnx – Opscope");
        QVERIFY(driver.label("summary").startsWith("12 matches"));
        QVERIFY(!driver.document().selection.hasSelection());
        driver.press(QKeySequence("Ctrl+L"));
        driver.press(QKeySequence::Undo);
        QCOMPARE(driver.queryText(), "");

        driver.press(QKeySequence("Ctrl+Tab"));
        QCOMPARE(driver.queryText(), "find Relu");
        QVERIFY(driver.canvas().isVisible() && driver.scene().isTopDown());
        QVERIFY(!driver.window.commands().action("left-right").isChecked());
        QVERIFY(!driver.window.commands().action("redo").isEnabled());
        QVERIFY(driver.document().selection.currentItem() == Item(NodeId(2)));
    }

    void aFileThatFailsLeavesTheOthersAlone() {
        WindowDriver driver;
        writeFile(scratchFile("relus.opq"), "find Relu");
        driver.window.open({modelFile("awkward/lfs_pointer"), modelFile("resnet_small"),
                            scratchName("absent.onnx"), scratchName("relus.opq"), modelFile("resnet50")});
        driver.settle();
        QCOMPARE(titlesOf(driver.window), QStringList({"resnet_small.onnx", "resnet50.onnx"}));
        QVERIFY(driver.label("bannerText").contains("Git LFS") &&
                driver.label("bannerText").contains("absent.onnx"));
        for (Document* document : driver.window.tabs().documents()) {
            driver.window.tabs().bringUp(*document);
            driver.settle();
            QVERIFY(document->match.hasMatches());
            // A picture that was made behind another tab starts at its inputs all the same.
            QVERIFY(driver.canvas().rect().contains(driver.pointAt(NodeId(0))));
        }
    }

    void namesakesShowTheirFolders() {
        for (const char* name : {"old/model.onnx", "new/model.onnx"})
            writeFile(scratchFile(name), readFile(modelPath("resnet_small")));
        WindowDriver driver;
        driver.window.open({scratchName("old/model.onnx"), scratchName("new/model.onnx")});
        driver.settle();
        QCOMPARE(titlesOf(driver.window), QStringList({"old/model.onnx", "new/model.onnx"}));
    }

    void pinsApplyToAllTabsAndWindows() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Conv");
        driver.trigger("pin");
        driver.open(modelFile("resnet50"));
        QCOMPARE(driver.label("pinCount"), "53 matches");

        driver.trigger("new-window");
        const QWidgetList windows = QApplication::topLevelWidgets();
        const auto found = std::ranges::find_if(windows, [&](QWidget* each) {
            return each != &driver.window && each->inherits("opscope::Shell");
        });
        QVERIFY(found != windows.end());
        auto* other = static_cast<Shell*>(*found);
        other->open({modelFile("resnet50")});
        driver.settle();
        QCOMPARE(driver.label("pinCount", other), "53 matches");
        driver.click(driver.find("unpin", other));
        QVERIFY(driver.all("pinCount").isEmpty());
        QVERIFY(other->close() && driver.window.isVisible());
    }

    void closingAsksAboutUnsavedWork() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        replaceRelus(driver);
        driver.open(modelFile("bert"));
        QCOMPARE(titlesOf(driver.window), QStringList({"resnet_small.onnx*", "bert.onnx"}));
        QVERIFY(!driver.window.close());
        QCOMPARE(driver.window.tabs().currentIndex(), 0);
        answer(driver, "unsavedModel", QMessageBox::Cancel);
        QVERIFY(driver.window.isVisible());

        driver.trigger("close-tab");
        answer(driver, "unsavedModel", QMessageBox::Save);
        driver.answerFileDialog(scratchName("elus.onnx"));
        QVERIFY(!readFile(scratchFile("elus.onnx")).empty());
        QCOMPARE(titlesOf(driver.window), QStringList{"bert.onnx"});

        driver.press(QKeySequence("Ctrl+W"));
        QCOMPARE(driver.all("recentModel").size(), 2);
        QVERIFY(driver.all("queryEditor").isEmpty());
        driver.open(modelFile("resnet50"));
        QVERIFY(!driver.all("queryEditor").isEmpty() && driver.window.tabs().count() == 1);
    }

    void aDialogEndsWhenItsTabIsLeft() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "find Relu");
        driver.trigger("extract");
        QVERIFY(!driver.all("extractDialog").isEmpty());
        driver.open(modelFile("bert"));
        QVERIFY(driver.all("extractDialog").isEmpty());
    }

    void aLessonLeavesTheUsersModelOpen() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "find Softmax");
        driver.trigger("lessons");
        auto* list = driver.find<QListWidget>("lessonList");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(0)).center());
        driver.settle();
        QCOMPARE(driver.window.tabs().currentIndex(), 1);
        QVERIFY(driver.label("pageNumber").startsWith("1 of"));
        QCOMPARE(driver.window.tabs().documents().front()->query.text(), "find Softmax");
    }
};

OPSCOPE_TEST(TabsTest, QApplication)

} // namespace tabs_test

#include "tabs_test.moc"
