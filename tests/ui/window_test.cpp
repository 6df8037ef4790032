#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/ui/fake_worker.h"
#include "tests/ui/window_driver.h"
#include "ui/files/welcome_page.h"

#include <QAbstractButton>
#include <QClipboard>
#include <QDockWidget>
#include <QMessageBox>
#include <QMimeData>

namespace window_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

void drop(WindowDriver& driver, const QStringList& paths) {
    QMimeData data;
    QList<QUrl> urls;
    for (const QString& path : paths)
        urls << QUrl::fromLocalFile(path);
    data.setUrls(urls);
    // Later versions of Qt take a QPointF here, and deprecate the QPoint.
    constexpr bool isLater = std::is_constructible_v<QDragEnterEvent, QPointF, Qt::DropActions, QMimeData*,
                                                     Qt::MouseButtons, Qt::KeyboardModifiers>;
    QDragEnterEvent enter(std::conditional_t<isLater, QPointF, QPoint>(10, 10), Qt::CopyAction, &data,
                          Qt::LeftButton, {});
    QApplication::sendEvent(&driver.window, &enter);
    QDropEvent release(QPointF(10, 10), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&driver.window, &release);
    driver.settle();
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void everySampleHasMatches() {
        const std::vector<Sample> samples = bundledSamples();
        QCOMPARE(samples.size(), 4U);
        for (const Sample& sample : samples) {
            WindowDriver driver;
            driver.click(driver.find("sample_" + QFileInfo(sample.modelPath).completeBaseName()));
            QVERIFY2(driver.document().match.hasMatches(), sample.query.title.c_str());
            QVERIFY(driver.canvas().isVisible());
        }
    }

    void badFilesLeaveEverythingAsItWas() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "from Conv to Add");
        const RevisionPtr revision = driver.document().revisions.current();
        writeFile(scratchFile("future.opq"), "# opscope-query: 99\nfrom Relu");
        writeFile(scratchFile("other.opq"), "from Relu");
        drop(driver, {modelFile("awkward/lfs_pointer"), scratchName("other.opq")});
        QVERIFY(driver.label("bannerText").contains("Git LFS pointer"));
        drop(driver, {scratchName("future.opq")});
        QVERIFY(driver.label("bannerText").contains("version 99"));
        driver.exporter().save(driver.exporter().prepare({}), PictureFormat::Svg,
                               scratchName("absent/figure.svg"));
        driver.settle();
        QVERIFY(driver.label("bannerText").contains("no such directory"));
        QCOMPARE(driver.document().revisions.current(), revision);
        QCOMPARE(driver.queryText(), "from Conv to Add");
        QVERIFY(driver.document().match.hasMatches());
    }

    void aQueryIsSavedAndOpenedAgain() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"), "from Conv # the start\nto Add");
        driver.press(QKeySequence::Save);
        driver.answerFileDialog(scratchName("mine"));
        QVERIFY(readFile(scratchFile("mine.opq")).starts_with("# opscope-query: 1\n"));
        driver.press(QKeySequence::New);
        QCOMPARE(driver.queryText(), "");
        drop(driver, {scratchName("mine.opq"), modelFile("resnet50")});
        QCOMPARE(driver.queryText(), "from Conv # the start\nto Add");
        QCOMPARE(driver.window.windowTitle(), "resnet50.onnx – mine.opq – Opscope");

        driver.document().query.edit("from Relu");
        QVERIFY(!driver.window.close());
        driver.click(driver.window.findChild<QMessageBox*>()->button(QMessageBox::Save));
        QVERIFY(!driver.window.isVisible());
        QVERIFY(readFile(scratchFile("mine.opq")).ends_with("\nfrom Relu\n"));
    }

    void exportsEachScope() {
        using Scope = FigureOptions::Scope;
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "from Conv through BatchNormalization to Add");
        const auto convolutions = [&](Scope scope) {
            Exporter& exporter = driver.exporter();
            exporter.save(exporter.prepare({scope}), PictureFormat::Svg, scratchName("scope.svg"));
            driver.settle();
            return QString::fromStdString(readFile(scratchFile("scope.svg"))).count(">Conv<");
        };
        QCOMPARE(convolutions(Scope::WholeGraph), 53);
        QCOMPARE(convolutions(Scope::AllMatches), 20);
        driver.trigger("go-home");
        QCOMPARE(convolutions(Scope::VisiblePart), 2);
        QVERIFY(!driver.exporter().canExport(Scope::Picked));
    }

    void takesPicturesAndNamesAway() {
        WindowDriver driver;
        driver.open(modelFile("resnet50"), "from Flatten");
        driver.press(QKeySequence("Ctrl+Shift+C"));
        QVERIFY(QApplication::clipboard()->image().width() >= 2 * driver.canvas().width());
        driver.trigger("copy-python");
        QCOMPARE(QApplication::clipboard()->text(), "[\"/Flatten\", \"/fc/Gemm\"]\n");
        driver.trigger("export-names");
        driver.answerFileDialog(scratchName("names.csv"));
        QCOMPARE(readFile(scratchFile("names.csv")),
                 "\ufeffid,name,type\n173,/Flatten,Flatten\n174,/fc/Gemm,Gemm\n");
    }

    void aWorkerThatDiesCanBeTriedAgain() {
        WindowDriver driver({fakeWorker("flaky", "[ -e \"$notes\" ] && exec \"$real\"; kill -9 $$")});
        driver.open(modelFile("resnet_small"));
        QVERIFY(driver.label("bannerText").contains("layout worker stopped"));
        writeFile(scratchFile("flaky.notes"), "");
        driver.click(driver.find("retry"));
        QVERIFY(driver.document().view.scene());
        QVERIFY(driver.all("banner").isEmpty());
    }

    void aLayoutCanBeCancelled() {
        WindowDriver driver({fakeWorker("endless", "exec sleep 600"), std::chrono::minutes(10)});
        driver.window.open({modelFile("resnet_small")});
        WindowDriver::waitUntil(
            [&] { return driver.document().view.jobs().busy() && !driver.all("cancel").isEmpty(); });
        driver.click(driver.find("cancel"));
        QVERIFY(driver.label("bannerText").contains("cancelled"));
        driver.document().query.edit("from Conv to Add");
        driver.settle();
        QVERIFY(driver.document().match.hasMatches());
    }

    void remembersItsState() {
        {
            WindowDriver driver;
            driver.open(modelFile("resnet_small"));
            driver.trigger("dark");
            driver.trigger("left-right");
            driver.window.findChild<QDockWidget*>("inspectorDock")->close();
            QVERIFY(driver.window.close());
        }
        WindowDriver driver;
        driver.click(driver.find("recentModel"));
        QVERIFY(!driver.scene().isTopDown());
        QCOMPARE(driver.canvas().grab().toImage().pixelColor(2, 2), Theme::dark().canvas);
        QVERIFY(driver.all("inspector").isEmpty() && !driver.all("queryEditor").isEmpty());
    }
};

OPSCOPE_TEST(WindowTest, QApplication)

} // namespace window_test

#include "window_test.moc"
