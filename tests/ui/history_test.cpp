#include "tests/runner/runner.h"
#include "tests/ui/window_driver.h"

namespace history_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// All that Back promises to restore.
struct Whereabouts {
    ViewSettings settings;
    std::vector<Item> selected;
    QRect area;

    bool operator==(const Whereabouts&) const = default;
};

Whereabouts whereabouts(const WindowDriver& driver) {
    return {driver.document().view.settings(), driver.document().selection.itemsWithCurrentLast(),
            driver.camera().visibleArea().translated(0.123, 0.123).toRect()};
}

NodeId nth(const Model& model, const char* type, int skipped) {
    return std::ranges::find_if(model.nodes,
                                [&](const Node& node) { return node.type() == type && skipped-- == 0; })
        ->id;
}

/// As Find and the Inspector's links do.
void followLink(WindowDriver& driver, NodeId node) {
    driver.document().selection.choose(node);
    driver.document().view.reveal({node});
    driver.settle();
}

QStringList crumbsOf(WindowDriver& driver) {
    QStringList names;
    for (const QWidget* crumb : driver.all("crumb"))
        names << crumb->accessibleName();
    return names;
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void backAndForwardRestoreFoldsSelectionAndCamera() {
        WindowDriver driver;
        driver.open(modelFile("bert"), "find Softmax");
        Document& document = driver.document();
        const std::vector<std::function<void()>> jumps{
            [&] { followLink(driver, nth(driver.model(), "Softmax", 7)); },
            [&] { followLink(driver, nth(driver.model(), "Erf", 2)); },
            [&] { driver.trigger("focus"); },
            [&] { driver.trigger("only-matches"); },
            [&] { driver.trigger("only-matches"); },
            [&] { driver.trigger("unfold"); },
            [&] { driver.trigger("fit"); },
            [&] { driver.trigger("go-home"); },
            [&] { driver.press(Qt::Key_F3); },
            [&] { driver.trigger("depth-1"); },
        };
        std::vector<Whereabouts> places;
        for (const auto& jump : jumps) {
            document.navigator.zoomAt({200, 150}, 1.1);
            document.navigator.pan({13, -31});
            places.push_back(whereabouts(driver));
            jump();
        }
        places.push_back(whereabouts(driver));
        for (std::size_t place = jumps.size(); place-- > 0;) {
            driver.press(QKeySequence("Alt+Left"));
            QVERIFY2(whereabouts(driver) == places[place], qPrintable(QString::number(place)));
        }
        for (std::size_t place = 1; place < places.size(); ++place) {
            driver.press(QKeySequence("Alt+Right"));
            QVERIFY2(whereabouts(driver) == places[place], qPrintable(QString::number(place)));
        }
        QVERIFY(!driver.find("forwardButton")->isEnabled());
    }

    void panningSwitchesAndAJumpToNowhereLeaveNoPlace() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small"));
        driver.trigger("zoom-in");
        driver.document().navigator.pan({0, -300});
        driver.trigger("hide-shapes");
        QVERIFY(!driver.find("backButton")->isEnabled());

        driver.trigger("fit");
        driver.trigger("fit");
        driver.trigger("left-right");
        driver.click(driver.find("backButton"));
        QVERIFY(!driver.find("backButton")->isEnabled());
        QVERIFY(!driver.scene().isTopDown() && driver.document().view.settings().hidesShapeArithmetic);
        QCOMPARE(driver.camera().zoom(), Canvas::zoomStep);

        driver.trigger("go-home");
        QVERIFY(!driver.find("forwardButton")->isEnabled());
    }

    void theMouseLeadsOutOfAFunctionAndBackIn() {
        WindowDriver driver;
        driver.open(modelFile("resnet_small_functions"));
        const Whereabouts outside = whereabouts(driver);
        driver.document().view.enter(driver.model().nodes[2].op->function);
        driver.settle();
        const Whereabouts inside = whereabouts(driver);
        QTest::mouseClick(&driver.canvas(), Qt::BackButton);
        driver.settle();
        QVERIFY(whereabouts(driver) == outside);
        QTest::mouseClick(driver.find("queryEditor"), Qt::ForwardButton);
        driver.settle();
        QVERIFY(whereabouts(driver) == inside);
        driver.press(QKeySequence("Alt+Shift+Up"));
        QVERIFY(driver.scene().composition().view.graph == mainGraphId);
    }

    void stepsThatComeFasterThanTheirPicturesLoseNoPlace() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        std::vector<Whereabouts> places{whereabouts(driver)};
        for (const int layer : {3, 9}) {
            followLink(driver, nth(driver.model(), "Softmax", layer));
            places.push_back(whereabouts(driver));
        }
        driver.document().history.goBack();
        driver.document().history.goBack();
        driver.settle();
        QVERIFY(whereabouts(driver) == places[0]);
        driver.trigger("forward");
        QVERIFY(whereabouts(driver) == places[1]);
    }

    void anotherRevisionHasNoPlaces() {
        WindowDriver driver;
        driver.open(modelFile("llama_4_dynamo"));
        followLink(driver, nth(driver.model(), "Sigmoid", 1));
        followLink(driver, nth(driver.model(), "Sigmoid", 3));
        driver.trigger("back");
        const History& history = driver.document().history;
        QVERIFY(history.canGoBack() && history.canGoForward());
        Revisions& revisions = driver.document().revisions;
        const char* rule = "find Mul($a, Sigmoid($a)) contained replace com.microsoft::QuickGelu($a)";
        revisions.push(
            PreparedEdit::make(revisions.base(), std::array<Edit, 1>{ApplyRule{rule}}, {}).value());
        driver.settle();
        QVERIFY(!history.canGoBack() && !history.canGoForward());
    }

    void theBreadcrumbNamesTheModuleInView_data() {
        QTest::addColumn<QString>("command");
        QTest::newRow("flat") << "unfold";
        QTest::newRow("framed") << "depth-4";
    }

    void theBreadcrumbNamesTheModuleInView() {
        QFETCH(QString, command);
        WindowDriver driver;
        driver.open(modelFile("bert"));
        driver.trigger(qPrintable(command));
        for (const int layer : {3, 8}) {
            followLink(driver, nth(driver.model(), "Softmax", layer));
            QVERIFY2(crumbsOf(driver).contains(QString("layer.%1").arg(layer)),
                     qPrintable(crumbsOf(driver).join(' ')));
        }
        driver.click(driver.all("crumb")[crumbsOf(driver).indexOf("layer.8")]);
        for (const char* type : {"Softmax", "Erf"})
            QVERIFY(driver.canvas().rect().contains(driver.pointAt(nth(driver.model(), type, 8))));
        QVERIFY(!driver.canvas().rect().contains(driver.pointAt(nth(driver.model(), "Softmax", 6))));
        driver.trigger("fit");
        QCOMPARE(crumbsOf(driver), QStringList{"bert.onnx"});
    }

    void crumbsWithoutRoomGoIntoAMenu() {
        WindowDriver driver;
        driver.open(modelFile("bert"));
        followLink(driver, nth(driver.model(), "Softmax", 3));
        const QString innermost = crumbsOf(driver).back();
        driver.find("breadcrumb")->setFixedWidth(150);
        QCOMPARE(crumbsOf(driver).back(), innermost);
        driver.click(driver.find("moreCrumbs"));
        WindowDriver::chooseFromMenu("bert.onnx");
        QVERIFY(driver.camera().visibleArea().contains(driver.scene().bounds()));
    }
};

OPSCOPE_TEST(HistoryTest, QApplication)

} // namespace history_test

#include "history_test.moc"
