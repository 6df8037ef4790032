#include "tests/cli/browser.h"
#include "tests/cli/program.h"
#include "tests/runner/runner.h"
#include "tests/support/model_writer.h"

#include <QStandardPaths>

namespace browser_test {

using namespace opscope::testing;

class BrowserTest : public QObject {
    Q_OBJECT

    void openFigure(const QStringList& arguments) {
        const Outcome outcome = run(QStringList{"render", "-o", "figure.html"} + arguments);
        if (outcome.status != 0)
            throw std::runtime_error(outcome.errors.toStdString());
        browser_->open(scratchName("figure.html"));
    }

    QString textOf(const QString& id) {
        return browser_->evaluate("document.getElementById('" + id + "').textContent").toString();
    }
    int countOf(const QString& selector) {
        return browser_->evaluate("document.querySelectorAll('" + selector + "').length").toInt();
    }

    std::unique_ptr<Browser> browser_;

private slots:
    void initTestCase() {
        for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
            if (const QString program = QStandardPaths::findExecutable(name); !browser_ && !program.isEmpty())
                browser_ = std::make_unique<Browser>(program);
        }
        if (!browser_)
            QSKIP("there is no Chromium on the path");
    }

    /// The page asks for nothing but itself, and neither its script nor its policy complains.
    void cleanup() {
        browser_->evaluate("0");
        QCOMPARE(browser_->count("Network.requestWillBeSent"), 1);
        QCOMPARE(browser_->count("Runtime.exceptionThrown") + browser_->count("Log.entryAdded"), 0);
    }

    void cleanupTestCase() { browser_.reset(); }

    void itPansAndZooms() {
        openFigure({modelFile("resnet_small")});
        QVERIFY(browser_->evaluate("document.getElementById('node-0').getBoundingClientRect().width > 60")
                    .toBool());
        browser_->click("#fit");
        const QPoint before = browser_->middleOf("#node-9");
        browser_->drag({300, 400}, {310, 460});
        QVERIFY((browser_->middleOf("#node-9") - before - QPoint(10, 60)).manhattanLength() <= 2);
        const auto width = [&] {
            return browser_->evaluate("document.getElementById('node-9').getBoundingClientRect().width")
                .toDouble();
        };
        const double fitted = width();
        const QPoint under = browser_->middleOf("#node-9");
        browser_->mouse("mouseWheel", under, {{"deltaX", 0}, {"deltaY", -400}});
        QTRY_VERIFY(width() > 2 * fitted);
        QVERIFY((browser_->middleOf("#node-9") - under).manhattanLength() <= 4);
        browser_->click("#fit");
        QCOMPARE(browser_->middleOf("#node-9"), before);
    }

    void itStepsThroughMatchesAndTellsOfANode() {
        openFigure({modelFile("resnet_small"), "-q", "find BatchNormalization(Conv, ...)"});
        QCOMPARE(countOf(".ring"), 2);
        browser_->mouse("mouseMoved", browser_->middleOf("#node-0"));
        QTRY_VERIFY(textOf("tip").startsWith("Conv\n/conv1/Conv\n"));
        QVERIFY2(textOf("tip").contains("kernel_shape = [3, 3]") && textOf("tip").contains("→ Y: float32 "),
                 qPrintable(textOf("tip")));
        const QPoint first = browser_->middleOf("#node-0");
        browser_->click("#next");
        QCOMPARE(browser_->evaluate("matches.selectedOptions[0].text").toString(), "Match 2");
        QVERIFY(browser_->middleOf("#node-0").y() < first.y() - 100);
    }

    void itOpensOnAMatchInAFrameThatIsShownLater() {
        QCOMPARE(run({"render", modelFile("bert"), "-p", "gelu", "-o", "figure.html"}).status, 0);
        const QString figure = QString::fromStdString(readFile(scratchFile("figure.html")));
        writeFile(scratchFile("notebook.html"), "<iframe hidden width=900 height=500 srcdoc=\"" +
                                                    figure.toHtmlEscaped().toStdString() + "\"></iframe>");
        browser_->open(scratchName("notebook.html"));
        browser_->evaluate("document.querySelector('iframe').hidden = false");
        const QString ring = "frames[0].document.querySelector('.ring')?.getBoundingClientRect()";
        QTRY_VERIFY(browser_->evaluate(ring + "?.width > 60 && " + ring + ".bottom < 500").toBool());
    }

    void itFindsNodesInClosedGroups() {
        openFigure({modelFile("bert")});
        QVERIFY(browser_->evaluate("document.getElementById('stepping').hidden").toBool());
        browser_->click("#search");
        browser_->type("LAYER.7/intermediate");
        QCOMPARE(textOf("found"), "1 of 1");
        browser_->type("zz");
        QCOMPARE(textOf("found"), "Not found");
    }

    void markupStaysText() {
        const std::string markup = R"(</script></title></svg><img src=x onerror="window.hit=1">%2&amp;'<!--)";
        ModelWriter model;
        model.input(markup).weight("w", {12}, std::vector<float>(12, 0.8125F)).output("y");
        model.node("Add", {markup, "w"}, {"y"}, markup);
        model.save(scratchFile("markup.onnx"));
        const QString text = QString::fromStdString(markup);
        const QJsonObject node{{"node", QJsonObject{{"name", text}, {"type", "Add"}}}};
        const QJsonArray texts{QJsonObject{{"text", text}, {"of", node}}};
        writeFile(scratchFile("markup.opv"), QJsonDocument({{"opscope_view", 1},
                                                            {"model", "markup.onnx"},
                                                            {"title", text},
                                                            {"names", texts},
                                                            {"notes", texts},
                                                            {"query", "find Add"},
                                                            {"query_title", text}})
                                                 .toJson()
                                                 .toStdString());
        for (const QStringList& arguments :
             {QStringList{"markup.opv", "--caption"}, QStringList{"markup.onnx", "--title", text}}) {
            openFigure(arguments);
            QCOMPARE(browser_->evaluate("document.title").toString(), text);
            QVERIFY(countOf("script") == 1 && countOf("img") == 0 &&
                    browser_->evaluate("window.hit === undefined").toBool());
            browser_->click("#search");
            browser_->type("<img src");
            QVERIFY(textOf("found").startsWith("1 of "));
            browser_->mouse("mouseMoved", browser_->middleOf("#node-0"));
            QTRY_VERIFY(textOf("tip").startsWith("Add\n" + text));
            QVERIFY(readFile(scratchFile("figure.html")).find("0.8125") == std::string::npos);
        }
    }
};

OPSCOPE_TEST(BrowserTest, QCoreApplication)

} // namespace browser_test

#include "browser_test.moc"
