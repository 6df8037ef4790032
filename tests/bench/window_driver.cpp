// Starts the window as the program does, works it, and prints what the benchmark wants to know:
//     opscope-bench-window launch|frames|keys|edits MODEL folded|unfolded|framed
// OPSCOPE_BENCH_WORKER may name a program to run in place of the layout worker.

#include "core/io/load_model.h"
#include "ui/canvas/canvas.h"
#include "ui/shell/shell.h"
#include "ui/workspace/appearance.h"

#include <QApplication>
#include <QDockWidget>
#include <QElapsedTimer>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>

#include <iostream>

#include <thread>

namespace {

using namespace opscope;

void say(const char* name, std::optional<double> figure = {}) {
    std::cout << name << (figure ? " " + std::to_string(*figure) : "") << '\n' << std::flush;
}

template <typename Work>
double millisecondsOf(const Work& work) {
    QElapsedTimer clock;
    clock.start();
    work();
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

/// Returns once a frame for which `isWanted` holds has been painted and handed to the window system.
template <typename Condition>
void awaitFrame(Shell& window, const Condition& isWanted) {
    QEventLoop loop;
    QObject::connect(&window.document().part<Canvas>(), &Canvas::painted, &loop, [&] {
        if (isWanted())
            loop.quit();
    });
    loop.exec();
}

void ask(Shell& window, const QString& query) {
    window.document().query.edit(query);
    awaitFrame(window, [&] { return window.document().match.hasMatches(); });
    QTest::qWait(100);
}

/// Zooms from the whole picture to 200% on its most crowded part, and pans at every fourth step; then again
/// with most of the graph lit.
void measureFrames(Shell& window) {
    Navigator& navigator = window.document().navigator;
    auto& canvas = window.document().part<Canvas>();
    for (QDockWidget* dock : window.findChildren<QDockWidget*>())
        dock->hide();
    canvas.setFixedSize(1600, 1000);
    QTest::qWait(300);

    const Scene& scene = *window.document().view.scene();
    const auto crowdAround = [&](std::uint32_t box) {
        return scene.boxesIn(scene.cardRect(box).adjusted(-2000, -1200, 2000, 1200)).size();
    };
    const QPointF crowded =
        scene.cardRect(std::ranges::max(scene.boxesIn(scene.bounds()), {}, crowdAround)).center();
    std::vector<std::pair<double, double>> frames;
    const auto frame = [&] {
        frames.emplace_back(millisecondsOf([&] { canvas.repaint(); }), navigator.camera().zoom());
    };
    for (const bool lit : {false, true}) {
        if (lit)
            ask(window, "from is_computing_op");
        navigator.fit();
        frame();
        for (int step = 0; navigator.camera().zoom() < 2; ++step) {
            canvas.zoomBy(1.1);
            for (int pan = 0; pan < (step % 4 == 0 ? 10 : 1); ++pan) {
                navigator.centreOn(crowded + QPointF(7.3, 19.7) * pan / navigator.camera().zoom());
                frame();
            }
        }
    }
    std::ranges::sort(frames);
    say("median-ms", frames[frames.size() / 2].first);
    say("high-ms", frames[frames.size() * 99 / 100].first);
    say("slowest-ms", frames.back().first);
    say("slowest-zoom", frames.back().second);
}

/// Each key changes a digit of the query, and so its answer.
void measureKeys(Shell& window) {
    ask(window, "from is_computing_op through not Softmax to fan_out > 1");
    auto* editor = window.findChild<QWidget*>("queryEditor");
    editor->setFocus();
    double slowest = 0;
    for (int press = 0; press < 20; ++press) {
        QTest::keyClick(editor, Qt::Key_Left, Qt::ShiftModifier);
        const auto before = window.document().match.answer();
        const auto pressAndWait = [&] {
            QTest::keyClick(editor, press % 2 == 0 ? '0' : '1');
            awaitFrame(window, [&] { return window.document().match.answer() != before; });
        };
        slowest = std::max(slowest, millisecondsOf(pressAndWait));
        QTest::qWait(60);
    }
    say("slowest-ms", slowest);
}

/// Each from the request to the first frame that shows the new model.
void measureEdits(Shell& window) {
    Document& document = window.document();
    const auto measure = [&](const char* name, const std::function<Edit(int)>& editFor) {
        std::vector<double> times;
        for (int round = 0; round < 5; ++round) {
            // The user looks before the next edit, which gives the work in the background time to end.
            QTest::qWait(500);
            const RevisionPtr before = document.revisions.current();
            const Edit edit = editFor(round);
            times.push_back(millisecondsOf([&] {
                document.editor.apply({edit}, [](const QString& error) {
                    error.isEmpty() ? void() : qFatal("%s", qPrintable(error));
                });
                awaitFrame(window, [&] {
                    return document.revisions.current() != before && document.view.sceneIsCurrent();
                });
            }));
        }
        std::ranges::sort(times);
        say(name, times[times.size() / 2]);
    };
    measure("rename-ms", [&](int round) {
        const Model& model = *document.revisions.model();
        return Rename{model[model.mainGraph().inputs.front()].name, "renamed" + std::to_string(round)};
    });
    measure("bypass-ms", [&](int /*round*/) {
        const std::vector<Node>& nodes = document.revisions.model()->nodes;
        return Bypass{"from name == '" + std::ranges::find(nodes, "Sigmoid", &Node::type)->name +
                      "' through none"};
    });
}

} // namespace

int main(int argc, char** argv) {
    const std::jthread schemas(prepareSchemas);
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() != 4)
        return 2;
    prepareApplication();
    // A query that one run has kept would come back in the next.
    const QTemporaryDir unsaved;
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, unsaved.path());
    Workspace workspace({{qEnvironmentVariable("OPSCOPE_BENCH_WORKER").toStdString()},
                         unsaved.filePath("recovery").toStdString(),
                         unsaved.filePath("kept").toStdString()});
    workspace.changePreferences(
        [&](Preferences& preferences) { preferences.opensOnOverview = arguments[3] == "folded"; });
    Shell window(workspace, allFeatures());
    Document& document = window.document();
    QObject::connect(&document.revisions, &Revisions::changed, &window, [&] {
        if (arguments[3] != "folded")
            document.view.change([&](ViewSettings& settings) {
                settings.folding = arguments[3] == "framed"
                                       ? Folding::toDepth(document.revisions.current()->outline, 99)
                                       : Folding();
            });
    });
    QElapsedTimer opening;
    opening.start();
    window.open({arguments[2]});
    window.show();

    awaitFrame(window, [&] { return document.view.sceneIsCurrent(); });
    say("first-picture");
    say("open-ms", static_cast<double>(opening.nsecsElapsed()) / 1e6);
    if (!document.view.scene()->geometry().complete)
        awaitFrame(window, [&] { return document.view.scene()->geometry().complete; });
    say("complete");

    if (arguments[1] == "frames")
        measureFrames(window);
    if (arguments[1] == "keys")
        measureKeys(window);
    if (arguments[1] == "edits")
        measureEdits(window);
    return 0;
}
