#include "tests/runner/runner.h"
#include "tests/ui/window_driver.h"
#include "ui/help/examples.h"
#include "ui/help/help_window.h"
#include "ui/help/manual_view.h"

#include <QLineEdit>
#include <QListWidget>
#include <QScrollBar>
#include <QTextBlock>

namespace help_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

ManualView& openHelp(WindowDriver& driver, const char* command) {
    driver.trigger(command);
    return *driver.find<ManualView>("helpText");
}

HelpWindow& helpIn(WindowDriver& driver) {
    return *driver.find<HelpWindow>("helpWindow");
}

QStringList examplesOn(const ManualView& view) {
    return view.links().filter(QRegularExpression(QString("^") + exampleScheme));
}

QList<QTextImageFormat> picturesOn(const ManualView& view) {
    QList<QTextImageFormat> pictures;
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next()) {
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (range.format.isImageFormat())
                pictures << range.format.toImageFormat();
        }
    }
    return pictures;
}

} // namespace

class HelpTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void everyPageIsThereWithItsLinksAndPictures() {
        WindowDriver driver;
        ManualView& view = openHelp(driver, "help-manual");
        int anchors = 0;
        int pictures = 0;
        for (const QString& name : QDir(sourceFile("docs")).entryList({"*.md"})) {
            const ManualPlace page{"docs/" + name};
            helpIn(driver).present(page);
            QVERIFY2(helpIn(driver).place() == page, qPrintable(name));
            for (const QTextImageFormat& picture : picturesOn(view)) {
                QVERIFY2(picture.width() > 16 && picture.width() < view.viewport()->width(),
                         qPrintable(picture.name()));
                ++pictures;
            }
            for (const QString& link : view.links().filter("#")) {
                const ManualPlace target = placeOfLink(page.path, link);
                if (link.startsWith("https:"))
                    continue;
                helpIn(driver).present(target);
                QVERIFY2(helpIn(driver).place() == target && view.goToAnchor(target.anchor),
                         qPrintable(name + ": " + link));
                ++anchors;
            }
        }
        QVERIFY(anchors > 50 && pictures >= 3);
    }

    void aLinkLeadsToItsHeadingAndBackReturns() {
        WindowDriver driver;
        ManualView& view = openHelp(driver, "help-manual");
        view.scrollTo(300);
        emit view.anchorClicked(QUrl("#" + QString::number(view.links().indexOf("queries.md#chains"))));
        QCOMPARE(driver.label("helpTitle"), "Queries");
        QCOMPARE(view.cursorForPosition({40, 20}).block().text(), "Chains");
        driver.click(driver.find("helpBack"));
        QCOMPARE(driver.label("helpTitle"), "The window");
        QCOMPARE(view.verticalScrollBar()->value(), 300);
        driver.trigger("dark");
        QCOMPARE(view.verticalScrollBar()->value(), 300);
    }

    void aSearchFindsSectionsOfAllPages() {
        WindowDriver driver;
        ManualView& view = openHelp(driver, "help-glossary");
        auto* search = driver.find<QLineEdit>("helpSearch");
        QTest::keyClicks(search, "RESERVED words");
        QCOMPARE(driver.find<QListWidget>("helpList")->item(0)->text(), "Queries › Reserved words");
        QTest::keyClick(search, Qt::Key_Return);
        QCOMPARE(driver.label("helpTitle"), "Queries");
        QCOMPARE(view.textCursor().selectedText(), "Reserved");
        QTest::keyClicks(search, " <b>(");
        QCOMPARE(driver.label("helpTally"), "No section has these words.");
    }

    void everyExampleMatchesASample() {
        WindowDriver driver;
        const ManualView& view = openHelp(driver, "help-syntax");
        QCOMPARE(examplesOn(view).size(),
                 QString::fromStdString(readFile(sourceFile(syntaxCardPage))).count("\n| `"));
        QVERIFY(view.toPlainText().contains("find Relu(Add | BatchNormalization)"));
        for (const QString& link : examplesOn(view))
            QVERIFY2(sampleMatching(queryOfExample(link)), qPrintable(queryOfExample(link)));
    }

    void anExampleOpensASampleOnlyIfNoModelIsOpen() {
        WindowDriver driver;
        const QStringList examples = examplesOn(openHelp(driver, "help-syntax"));
        helpIn(driver).follow(examples.filter("Erf").front());
        driver.settle();
        QCOMPARE(driver.document().query.text(), "find Erf(Div(_, 1.414))");
        QCOMPARE(driver.document().match.answer()->count(), 12U);
        QVERIFY(Preferences::recentModels().isEmpty());

        helpIn(driver).follow(examples.at(1));
        driver.settle();
        QCOMPARE(driver.document().query.text(), "from Conv through BatchNormalization | Add to Relu");
        QVERIFY(driver.window.tabs().count() == 1 && driver.model().path.filename() == "bert.onnx");
    }

    void theShortcutsAreThoseOfTheCommands() {
        WindowDriver driver;
        const QString text = openHelp(driver, "help-shortcuts").toPlainText();
        QVERIFY(text.contains("Redo\nCtrl+Shift+Z or Ctrl+Y\nRedo what was undone"));
        for (const Commands::Offer& offer : driver.window.commands().offers()) {
            if (!offer.keys.isEmpty())
                QVERIFY2(text.contains(offer.text + '\n' + offer.keys), qPrintable(offer.text));
        }
    }
};

OPSCOPE_TEST(HelpTest, QApplication)

} // namespace help_test

#include "help_test.moc"
