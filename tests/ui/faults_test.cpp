#include "core/io/save_model.h"
#include "core/platform/host.h"
#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/window_driver.h"
#include "ui/learn/lesson_text.h"
#include "ui/transform/partition_session.h"
#include "ui/workspace/preferences.h"

#include <QAbstractButton>
#include <QDir>
#include <QMessageBox>

#include <sys/resource.h>

namespace faults_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QStringList recordsIn(const char* folder) {
    return QDir(scratchName(folder)).entryList({"*.json"});
}

/// Copies the running window's record once it holds `words`. That is what a crash leaves, less a stale lock.
void crashOnceKept(const std::string& words) {
    std::string record;
    WindowDriver::waitUntil([&] {
        record = readFile(scratchFile("running") / recordsIn("running").value(0, "none").toStdString());
        return record.find(words) != std::string::npos;
    });
    writeFile(scratchFile("crashed/left.json"), record);
}

/// Replaces the second Relu, then the others, which is undone, and then every Add.
void rewriteTwiceAndCrash(const QString& model) {
    WindowDriver driver({}, "running");
    driver.open(model, "find Relu($a) replace Elu($a)");
    driver.trigger("rewrite");
    driver.click(driver.find("nextRewrite"));
    driver.click(driver.find("applyToOne"));
    driver.click(driver.find("applyToAll"));
    driver.trigger("undo");
    driver.document().query.edit("find Add($a, $b) replace Sub($a, $b)");
    driver.settle();
    driver.click(driver.find("applyToAll"));
    driver.document().query.edit("from Elu to");
    crashOnceKept("from Elu to");
}

/// While it lives, no file grows past a few bytes.
class FullDisk {
public:
    FullDisk() {
        host::surviveFileSizeLimit();
        getrlimit(RLIMIT_FSIZE, &usual_);
        const rlimit full{16, usual_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &full);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &usual_); }

private:
    rlimit usual_{};
};

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        WindowDriver::resetSettings();
        for (const char* name : {"running", "crashed", "kept", "model.onnx"})
            fs::remove_all(scratchFile(name));
        fs::copy_file(modelPath("resnet_small"), scratchFile("model.onnx"));
    }

    void rewritesAndAHalfTypedQuerySurviveACrash() {
        rewriteTwiceAndCrash(scratchName("model.onnx"));
        WindowDriver driver({}, "crashed");
        driver.settle();
        QCOMPARE(driver.label("bannerText"), "Opscope ended with unsaved work: 2 edits of model.onnx.");
        driver.click(driver.find("retry"));
        QCOMPARE(driver.queryText(), "from Elu to");
        QCOMPARE(countOf(driver.model(), "Elu"), 1);
        QVERIFY(std::ranges::find(driver.model().nodes, "Relu", &Node::type) <
                std::ranges::find(driver.model().nodes, "Elu", &Node::type));
        QCOMPARE(countOf(driver.model(), "Add"), 0);
        QVERIFY(driver.document().revisions.isModified());
        WindowDriver::waitUntil(
            [] { return recordsIn("crashed").size() == 1 && recordsIn("crashed")[0] != "left.json"; });
        driver.trigger("undo");
        QVERIFY(countOf(driver.model(), "Add") > 0);
    }

    void stepsOfEveryKindSurviveACrash() {
        const std::vector<Edit> edits{Rename{"image", "odd \xff name"},
                                      SetSizes{{{"odd \xff name[0]", 2}}},
                                      Bypass{"find BatchNormalization"},
                                      SetAttribute{"find Gemm", "alpha", "0.5"},
                                      ConvertOpset{16},
                                      SetOutputs{{"/relu/Relu_output_0"}, SetOutputs::Way::Add}};
        {
            WindowDriver first({}, "running");
            first.open(scratchName("model.onnx"));
            first.document().editor.apply(edits);
            first.settle();
            must(saveModel(first.document().revisions.model(), scratchFile("before.onnx")));
            crashOnceKept("/relu/Relu_output_0");
        }
        WindowDriver driver({}, "crashed");
        driver.settle();
        driver.click(driver.find("retry"));
        QCOMPARE(driver.document().revisions.history().steps.size(), edits.size());
        must(saveModel(driver.document().revisions.model(), scratchFile("after.onnx")));
        QCOMPARE(readFile(scratchFile("after.onnx")), readFile(scratchFile("before.onnx")));
    }

    void rewritesAreNotMadeOnAnotherModel() {
        rewriteTwiceAndCrash(scratchName("model.onnx"));
        writeFile(scratchFile("model.onnx"), readFile(modelPath("resnet50")));
        WindowDriver driver({}, "crashed");
        driver.settle();
        driver.click(driver.find("retry"));
        QVERIFY(std::ranges::any_of(driver.all<QLabel>("bannerText"), [](const QLabel* text) {
            return text->text().contains("has changed since");
        }));
        QCOMPARE(driver.queryText(), "from Elu to");
        QCOMPARE(countOf(driver.model(), "Elu"), 0);
        QVERIFY(recordsIn("crashed").contains("left.json"));
    }

    void onlyACrashLeavesAnOffer() {
        {
            WindowDriver first({}, "running");
            first.document().query.edit("find Conv");
            crashOnceKept("find Conv");
            WindowDriver second({}, "running");
            second.settle();
            QVERIFY(second.all("bannerText").isEmpty());
        }
        QVERIFY(QDir(scratchName("running")).isEmpty());
        WindowDriver driver({}, "crashed");
        driver.settle();
        driver.click(driver.find("discardRecovered"));
        QVERIFY(QDir(scratchName("crashed")).isEmpty());
    }

    void aTypedQueryAndPartitionRulesComeBackWithTheirModel() {
        const PartFile rules =
            decodePartFile("[partition]\nbackends=a,b\ndefault=a\n[OPCODE]\nRelu=b\n").value();
        {
            WindowDriver driver;
            driver.open(scratchName("model.onnx"), "from Conv to");
            driver.document().part<PartitionSession>().setRules(rules);
            QVERIFY(driver.window.close());
        }
        for (const bool isSame : {false, true, true}) {
            WindowDriver driver;
            driver.window.open({isSame ? scratchName("model.onnx") : modelFile("resnet50")});
            driver.settle();
            QCOMPARE(driver.document().query.text(), isSame ? "from Conv to" : "");
            QCOMPARE(driver.document().part<PartitionSession>().rules() == rules, isSame);
        }
        WindowDriver driver;
        driver.open(scratchName("model.onnx"), "find Relu");
        QCOMPARE(driver.document().query.text(), "find Relu");
        driver.click(driver.find("retry"));
        QCOMPARE(driver.document().query.text(), "from Conv to");
    }

    void twoWindowsShareTheirSettings() {
        Preferences first = Preferences::load();
        Preferences second = Preferences::load();
        Preferences::noteOpened("one.onnx");
        first.theme = "dark";
        first.save();
        Preferences::noteOpened("two.onnx");
        second.leftRight = true;
        second.save();
        QCOMPARE(Preferences::recentModels(), QStringList({"two.onnx", "one.onnx"}));
        QVERIFY(Preferences::load().theme == "dark" && Preferences::load().leftRight);
    }

    void aNameWithoutItsEndingReplacesNothingUnasked() {
        writeFile(scratchFile("earlier.opq"), "find Add");
        WindowDriver driver;
        driver.open(scratchName("model.onnx"), "find Relu");
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Yes}) {
            driver.trigger("save-query");
            QWidget* name = driver.find("fileNameEdit");
            QTest::keySequence(name, QKeySequence::SelectAll);
            QTest::keyClicks(name, scratchName("earlier"));
            QTest::keyClick(name, Qt::Key_Return);
            driver.settle();
            QCOMPARE(readFile(scratchFile("earlier.opq")), "find Add");
            driver.click(driver.find<QMessageBox>("replaceFile")->button(answer));
        }
        QVERIFY(readFile(scratchFile("earlier.opq")).find("find Relu") != std::string::npos);
    }

    void noFileOfAnOpenModelIsWrittenOver() {
        writeFile(scratchFile("guarded/model.onnx"), readFile(modelPath("awkward/missing_external_data")));
        writeFile(scratchFile("guarded/not_shipped.bin"), "weights");
        WindowDriver driver;
        driver.open(scratchName("guarded/model.onnx"), "find Relu");
        const QString data = scratchName("guarded/not_shipped.bin");
        driver.exporter().saveNames(NameFormat::Text, data);
        driver.settle();
        QVERIFY(driver.label("bannerText").contains("holds the model's weights"));
        QVERIFY(!driver.document().query.save(data));
        QCOMPARE(readFile(data.toStdString()), "weights");

        driver.exporter().saveNames(NameFormat::Csv, scratchName("names.csv"));
        driver.settle();
        QVERIFY(readFile(scratchFile("names.csv")).starts_with("\xef\xbb\xbfid,"));
    }

    void aFolderThatIsRemadeIsWatchedAgain() {
        writeFile(scratchFile("exports/run/model.onnx"), readFile(modelPath("resnet_small")));
        WindowDriver driver;
        driver.open(scratchName("exports/run/model.onnx"));
        const auto saysThat = [&](const char* words) {
            WindowDriver::waitUntil([&] {
                return !driver.all("bannerText").isEmpty() && driver.label("bannerText").contains(words);
            });
        };
        fs::remove_all(scratchFile("exports"));
        saysThat("no longer");
        writeFile(scratchFile("exports/run/model.onnx"), readFile(modelPath("resnet50")));
        saysThat("has changed on disk");
    }

    void aLessonShowsNoPictureFromElsewhere() {
        fs::create_directories(scratchFile("lesson"));
        const QImage picture(37, 5, QImage::Format_RGB32);
        QVERIFY(picture.save(scratchName("lesson/own.png")) && picture.save(scratchName("private.png")));
        fs::create_symlink(scratchFile("private.png"), scratchFile("lesson/link.png"));
        LessonText text;
        text.present("", scratchFile("lesson"), Theme::light());
        const auto sizeOf = [&](const QString& name) {
            return text.document()->resource(QTextDocument::ImageResource, QUrl(name)).value<QImage>().size();
        };
        QCOMPARE(sizeOf("own.png"), picture.size());
        for (const QString& name : {scratchName("private.png"), "file://" + scratchName("private.png"),
                                    QString("../private.png"), QString("link.png")})
            QVERIFY2(!sizeOf(name).isEmpty() && sizeOf(name) != picture.size(), qPrintable(name));
    }

    void undoingAnOpeningLeavesThatFileAlone() {
        writeFile(scratchFile("first.opq"), "find Relu");
        writeFile(scratchFile("second.opq"), "find Conv");
        WindowDriver driver;
        driver.window.open({scratchName("first.opq")});
        driver.window.open({scratchName("second.opq")});
        driver.document().undo.undo();
        QCOMPARE(driver.document().query.filePath(), scratchName("first.opq"));
        QVERIFY(!driver.document().query.isModified());
    }

    void closingWaitsForAnExport() {
        WindowDriver driver;
        driver.open(scratchName("model.onnx"));
        driver.exporter().save(driver.exporter().prepare({}), PictureFormat::Svg, scratchName("late.svg"));
        QVERIFY(!driver.window.close());
        WindowDriver::waitUntil([&] { return !driver.window.isVisible(); });
        QVERIFY(fs::exists(scratchFile("late.svg")));
    }

    void aFullDiskLosesNothing() {
        WindowDriver driver({}, "running");
        driver.open(scratchName("model.onnx"), "find Relu($a) replace Elu($a)");
        driver.trigger("rewrite");
        driver.click(driver.find("applyToAll"));
        // A record that met the full disk would add a banner of its own.
        crashOnceKept("\"rule\"");
        for (const auto& [action, name] :
             {std::pair("save-model-as", "new.onnx"), {"save-query", "new.opq"}}) {
            driver.window.findChild<QAction*>(action)->trigger();
            driver.settle();
            QString message;
            {
                const FullDisk full;
                driver.answerFileDialog(scratchName(name));
                message = driver.label("bannerText");
            }
            QVERIFY2(message.startsWith("Cannot write") && message.contains(name), qPrintable(message));
            QVERIFY(!fs::exists(scratchFile(name)));
        }
        QVERIFY(driver.document().revisions.isModified());
        QCOMPARE(driver.document().query.text(), "find Relu($a) replace Elu($a)");
    }

    void aTruncatedModelStaysOnScreenAndGivesNoWrongWeights() {
        WindowDriver driver;
        driver.open(scratchName("model.onnx"), "find Conv");
        const std::size_t matches = driver.document().match.answer()->count();
        fs::resize_file(scratchFile("model.onnx"), 1000);
        WindowDriver::waitUntil([&] { return !driver.all("bannerText").isEmpty(); });
        QCOMPARE(driver.label("bannerText"), "model.onnx has changed on disk.");

        driver.trigger("save-model-as");
        driver.answerFileDialog(scratchName("copy.onnx"));
        QVERIFY2(driver.label("bannerText").contains("has changed since"),
                 qPrintable(driver.label("bannerText")));
        QVERIFY(!fs::exists(scratchFile("copy.onnx")));
        driver.trigger("reload");
        QVERIFY(driver.label("bannerText").contains("truncated"));
        QCOMPARE(driver.document().match.answer()->count(), matches);
    }
};

OPSCOPE_TEST(FaultsTest, QApplication)

} // namespace faults_test

#include "faults_test.moc"
