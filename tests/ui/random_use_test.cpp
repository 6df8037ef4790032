#include "tests/runner/runner.h"
#include "tests/ui/window_driver.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QTimer>

#include <random>

namespace random_use_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

const QStringList models{"resnet_small",
                         "bert",
                         "llama_4_dynamo",
                         "resnet_small_functions",
                         "awkward/if_outer_scope",
                         "awkward/odd_names_and_bytes",
                         "awkward/missing_external_data",
                         "awkward/lfs_pointer"};
const QStringList queries{"from Conv through any to Add",
                          "from MatMul to Softmax up",
                          "find Mul($a, Sigmoid($a))",
                          "find Relu($a) replace Elu($a)",
                          "find Add($a, $b) replace Sub($a, $b)",
                          "repeat Add($r, _) next $r",
                          "graph a: Add, b: any edges a -> b",
                          "search users from Relu",
                          "find Add(Erf(Mul), 1)",
                          "from (",
                          ""};

/// Someone who never waits for the window, and does not know what they want.
class Stranger {
public:
    explicit Stranger(unsigned seed) : random_(seed) {
        // A button's menu runs an event loop of its own, which only a timer can end.
        QObject::connect(&popupCloser_, &QTimer::timeout, [] {
            if (QWidget* popup = QApplication::activePopupWidget())
                popup->close();
        });
        popupCloser_.start(20);
        startWindow();
    }

    WindowDriver& driver() { return *driver_; }

    void act() {
        const std::size_t choice = below(100);
        if (choice < 7)
            driver_->window.open({copyOf(oneOf(models))});
        else if (choice < 19)
            driver_->document().query.edit(oneOf(queries));
        else if (choice < 25)
            type();
        else if (choice < 37)
            useMenu();
        else if (choice < 44)
            refold();
        else if (choice < 47)
            usePalette();
        else if (choice < 52)
            useTabs();
        else if (choice < 62)
            clickButton();
        else if (choice < 69)
            clickRow();
        else if (choice < 80)
            useCanvas();
        else if (choice < 86)
            cancel();
        else if (choice < 90)
            driver_->document().undo.undo();
        else if (choice < 95)
            savePicture();
        else if (choice < 99)
            dismissDialogs();
        else
            startWindow();
        if (below(4) == 0)
            driver_->settle();
        else
            QTest::qWait(static_cast<int>(below(3)));
        // These would take a name from the folder that the test runs in.
        for (QFileDialog* dialog : driver_->window.findChildren<QFileDialog*>())
            dialog->reject();
    }

    void dismissDialogs() {
        for (QDialog* dialog : driver_->all<QDialog>(QString()))
            dialog->reject();
    }

    /// The test makes the copies, once for each seed.
    static QString copyOf(const QString& model) {
        return scratchName("models/") + model.section('/', -1) + ".onnx";
    }

private:
    std::size_t below(std::size_t count) { return random_() % count; }

    template <typename List>
    List::value_type oneOf(const List& list) {
        return list.empty() ? typename List::value_type() : list[below(list.size())];
    }

    /// The old one goes in the middle of its work.
    void startWindow() {
        driver_.reset();
        driver_ = std::make_unique<WindowDriver>();
        driver_->workspace.changePreferences(
            [&](Preferences& preferences) { preferences.opensOnOverview = below(3) > 0; });
        driver_->window.open({copyOf(oneOf(models))});
    }

    void type() {
        if (QPlainTextEdit* editor = oneOf(driver_->all<QPlainTextEdit>("queryEditor"))) {
            QTest::keyClicks(editor, oneOf(QStringList{" to ", "(", "Con", " | Relu", " contained", "$a"}));
            QTest::keyClick(editor, Qt::Key_Backspace);
        }
    }

    void useMenu() {
        QList<QAction*> actions = driver_->window.findChildren<QAction*>();
        actions.removeIf([](const QAction* action) {
            return !action->isEnabled() || action->objectName().isEmpty() || action->objectName() == "quit";
        });
        oneOf(actions)->trigger();
    }

    /// Each of these may give the view other groups, while the picture still has the old ones.
    void refold() {
        driver_->window.commands()
            .action(oneOf(QStringList{"overview", "overview", "fold-known", "fold-matches", "fold-repeats",
                                      "back", "forward"}))
            .trigger();
    }

    void usePalette() {
        driver_->window.commands().action("palette").trigger();
        if (QLineEdit* input = oneOf(driver_->all<QLineEdit>("paletteInput"))) {
            QTest::keyClicks(input,
                             oneOf(QStringList{"gelu", "recent", "tab", "colour", "selection", "zzz"}));
            QTest::keyClick(input, below(2) == 0 ? Qt::Key_Down : Qt::Key_Up);
            QTest::keyClick(input, Qt::Key_Return);
        }
    }

    void useTabs() {
        constexpr int mostTabs = 4;
        Shell& window = driver_->window;
        Document& chosen = *oneOf(window.tabs().documents());
        if (window.tabs().count() > mostTabs || below(4) == 0) {
            window.closeTab(chosen);
            for (const QMessageBox* question : driver_->all<QMessageBox>(QString())) {
                if (QAbstractButton* discard = question->button(QMessageBox::Discard))
                    discard->click();
            }
        } else if (below(4) == 0) {
            window.open({copyOf(oneOf(models)), copyOf(oneOf(models))});
        } else {
            window.tabs().bringUp(chosen);
        }
    }

    void clickButton() {
        QList<QAbstractButton*> buttons = driver_->all<QAbstractButton>(QString());
        buttons.removeIf([](const QAbstractButton* button) {
            return button->objectName().isEmpty() || button->objectName().startsWith("qt_");
        });
        if (QAbstractButton* button = oneOf(buttons))
            button->click();
    }

    void clickRow() {
        if (const QAbstractItemView* view = oneOf(driver_->all<QAbstractItemView>(QString())))
            QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                              QPoint(30, static_cast<int>(5 + below(120))));
    }

    void useCanvas() {
        Canvas& canvas = driver_->canvas();
        const ScenePtr scene = driver_->document().view.scene();
        if (!scene || !canvas.isVisible())
            return;
        const std::vector<std::uint32_t> boxes = scene->boxesIn(driver_->camera().visibleArea());
        const QPoint point =
            boxes.empty() ? QPoint(5, 5)
                          : driver_->camera().toScreen(scene->cardRect(oneOf(boxes)).center()).toPoint();
        if (below(2) == 0)
            useContextMenu(point);
        else if (below(2) == 0)
            QTest::mouseDClick(&canvas, Qt::LeftButton, {}, point);
        else
            QTest::mouseClick(&canvas, Qt::LeftButton, {}, point);
        QTest::keyClick(&canvas,
                        std::array{Qt::Key_Down, Qt::Key_Up, Qt::Key_Return, Qt::Key_Escape}.at(below(4)));
    }

    void useContextMenu(const QPoint& point) {
        WindowDriver::rightClick(&driver_->canvas(), point);
        if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
            QAction* entry = oneOf(menu->actions());
            menu->close();
            entry->trigger();
        }
    }

    void cancel() {
        driver_->window.findChild<QWidget*>("progress")->findChild<QAbstractButton*>("cancel")->click();
    }

    void savePicture() {
        const auto scope = static_cast<FigureOptions::Scope>(below(8));
        Exporter& exporter = driver_->exporter();
        if (exporter.canExport(scope))
            exporter.save(exporter.prepare({.scope = scope, .most = 3}), PictureFormat::Svg,
                          scratchName("picture.svg"));
    }

    std::mt19937 random_;
    QTimer popupCloser_;
    std::unique_ptr<WindowDriver> driver_;
};

} // namespace

class RandomUseTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("XDG_DATA_HOME", scratchName("data").toUtf8()); }
    void init() { WindowDriver::resetSettings(); }

    void theWindowStillAnswersRightly_data() {
        QTest::addColumn<unsigned>("seed");
        for (int seed = 1; seed <= std::max(qEnvironmentVariableIntValue("OPSCOPE_TEST_SEEDS"), 3); ++seed)
            QTest::addRow("%d", seed) << static_cast<unsigned>(seed);
    }

    void theWindowStillAnswersRightly() {
        QFETCH(const unsigned, seed);
        QDir(scratchName("models")).removeRecursively();
        QDir().mkpath(scratchName("models"));
        for (const QString& model : models)
            QVERIFY(QFile::copy(modelFile(model.toStdString()), Stranger::copyOf(model)));
        Stranger stranger(seed);
        for (int step = 0; step < 250; ++step)
            stranger.act();
        WindowDriver& driver = stranger.driver();
        driver.settle();
        stranger.dismissDialogs();

        driver.open(Stranger::copyOf("bert"));
        for (Document* document : driver.window.tabs().documents()) {
            if (!document->revisions.current())
                continue;
            driver.window.tabs().bringUp(*document);
            document->query.edit("from any through none");
            document->match.run();
            document->view.layOutAgain();
            driver.settle();
            QVERIFY(document->match.isCurrent() && &document->match.answer()->model() == &driver.model());
            QCOMPARE(document->match.answer()->count(), driver.model().nodes.size());
            QVERIFY(document->view.sceneIsCurrent() && &driver.scene().model() == &driver.model());
        }
        for (const QString& model : models)
            QVERIFY(readFile(Stranger::copyOf(model).toStdString()) ==
                    readFile(modelPath(model.toStdString())));
    }
};

OPSCOPE_TEST(RandomUseTest, QApplication)

} // namespace random_use_test

#include "random_use_test.moc"
