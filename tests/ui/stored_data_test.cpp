#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/window_driver.h"

#include <QDockWidget>
#include <QJsonDocument>
#include <QJsonObject>

/// The files in tests/data/released were written by the window of commit 6c27d33, and are never changed.
namespace stored_data_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

std::string released(const std::string& name) {
    return readFile(sourceFile("tests/data/released/" + name));
}

/// Puts the record's files where it can find them, with the model as old as it says.
void leaveReleasedRecord(const std::string& name) {
    const QString text = QString::fromStdString(released("recovery.json"));
    writeFile(scratchFile("recovery/" + name),
              QString(text).replace("/models/", scratchName("models/")).toStdString());
    writeFile(scratchFile("models/softer-relu.opq"), released("softer-relu.opq"));
    writeFile(scratchFile("models/resnet_small.onnx"), readFile(modelPath("resnet_small")));
    const qint64 changed =
        QJsonDocument::fromJson(text.toUtf8())["model_stamp"].toString().section(' ', 1).toLongLong();
    QFile model(scratchName("models/resnet_small.onnx"));
    WindowDriver::require(
        model.open(QIODevice::ReadWrite) &&
            model.setFileTime(QDateTime::fromMSecsSinceEpoch(changed), QFile::FileModificationTime),
        "the model's time cannot be set");
}

} // namespace

class StoredDataTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void settingsOpenWhole() {
        QSettings().sync();
        writeFile(QSettings().fileName().toStdString(), released("Opscope.conf"));
        QSettings().sync();
        QCOMPARE(Preferences::recentModels(),
                 QStringList{"/opt/opscope/share/opscope/lessons/01-reading-a-graph/resnet_stem.onnx"});

        WindowDriver driver;
        driver.open(modelFile("resnet50"));
        QVERIFY(driver.document().view.theme().isDark && driver.all("minimap").isEmpty());
        QVERIFY(driver.document().view.settings().style ==
                Style({Flow::LeftRight, true, true, false, false}));
        QVERIFY(driver.window.docks()["libraryDock"].isHidden() &&
                !driver.window.docks()["outlineDock"].isHidden());
        // Qt moves the panels that lie behind a tab out of the window.
        QVERIFY(driver.window.docks()["learnDock"].x() > 0 && driver.window.docks()["inspectorDock"].x() < 0);

        const LessonFolder& first = driver.workspace.lessons.all().at(0);
        const LessonPage& page = first.lesson->pages.at(Lessons::lastPage(first));
        QCOMPARE(page.title, "Your turn: a type");
        QVERIFY(Lessons::isSolved(first, page) && !Lessons::isSolved(first, first.lesson->pages.back()));
    }

    void aQueryFileOpensWholeAndIsWrittenAsItWas() {
        writeFile(scratchFile("softer.opq"), released("softer-relu.opq"));
        WindowDriver driver;
        driver.window.open({modelFile("resnet_small"), scratchName("softer.opq")});
        driver.settle();
        QCOMPARE(driver.queryText(), "find Relu($a) replace Elu($a) # softer");
        QCOMPARE(driver.document().query.title(), "Softer Relu");
        QCOMPARE(driver.document().match.answer()->count(), 13U);
        QVERIFY(driver.document().query.save(scratchName("again.opq")));
        QCOMPARE(readFile(scratchFile("again.opq")), released("softer-relu.opq"));
    }

    void recoveryRecordsOpenWholeEachInATab() {
        leaveReleasedRecord("first.json");
        leaveReleasedRecord("second.json");
        WindowDriver driver;
        driver.settle();
        driver.click(driver.find("retry"));
        QCOMPARE(driver.window.tabs().count(), 2);
        for (const Document* document : driver.window.tabs().documents()) {
            const Model& model = *document->revisions.model();
            QVERIFY(countOf(model, "Elu") == 1 && model.nodes[5].type() == "Elu");
            QVERIFY(countOf(model, "Add") == 0 && countOf(model, "Sum") == 6);
            const std::vector<Edit> edits = document->revisions.history().edits();
            QVERIFY(edits.size() == 2 && std::get<ApplyRule>(edits[1]).options.once);
            QCOMPARE(std::get<ApplyRule>(edits[0]).at,
                     "from name in {'/layer1/layer1.0/relu/Relu'} through none");
            QCOMPARE(document->query.text(), "from Elu to");
            QCOMPARE(document->query.filePath(), scratchName("models/softer-relu.opq"));
        }
    }
};

OPSCOPE_TEST(StoredDataTest, QApplication)

} // namespace stored_data_test

#include "stored_data_test.moc"
