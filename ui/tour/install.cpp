#include "core/view/view_file.h"
#include "ui/learn/learn_panel.h"
#include "ui/shell/shell.h"
#include "ui/shell/tabs.h"
#include "ui/tour/lesson_strip.h"
#include "ui/tour/tour_dialog.h"
#include "ui/views/view_keeper.h"
#include "ui/widgets/file_choice.h"

namespace opscope {
namespace {

/// Turns the window to the view of a lesson's page.
void followLesson(Document& document) {
    auto& lesson = document.part<LessonSession>();
    const auto showView = [&document, &lesson] {
        auto& keeper = document.part<ViewKeeper>();
        if (lesson.folder() == nullptr || lesson.page().view.empty())
            keeper.takeLentPinsBack();
        else if (lesson.shownModel() == 0U)
            keeper.show(
                [page = lesson.page()] {
                    return readView(page.view).map(
                        [&](const SavedView& view) { return page.exercise ? withoutAnswer(view) : view; });
                },
                ViewKeeper::Purpose::Step);
    };
    QObject::connect(&lesson, &LessonSession::pageChanged, &lesson, showView);
    QObject::connect(&document.revisions, &Revisions::loaded, &lesson, showView);
}

/// Reads in the background, and reports a fault in the tab in front.
template <typename Read, typename Use>
void readThen(Shell& shell, const Read& read, const Use& use) {
    auto* reader = new JobRunner(&shell);
    reader->start([=, &shell](const Job& job) {
        job.post([=, &shell, result = read()] {
            reader->deleteLater();
            if (result)
                use(*result);
            else
                emit shell.document().notices.failed(asSentence(result.error().message));
        });
    });
}

/// In a tab of its own, from its first step.
void playTour(Shell& shell, const std::filesystem::path& folder) {
    readThen(
        shell, [folder] { return readLesson(folder); },
        [&shell, folder](const Lesson& lesson) {
            Document* stage = nullptr;
            for (Document* document : shell.tabs().documents()) {
                const LessonFolder* open = document->part<LessonSession>().folder();
                stage = open != nullptr && open->path == folder ? document : stage;
            }
            Document& document = stage != nullptr ? *stage : shell.blankDocument();
            shell.tabs().bringUp(document);
            shell.setPresenting(true);
            document.part<LearnPanel>().start({folder, lesson});
            document.part<LessonSession>().turnTo(0);
        });
}

void askForTour(Shell& shell, const QString& title,
                const std::function<void(const std::filesystem::path&)>& chosen) {
    askForFile(&shell, {FileChoice::Kind::Folder, title, {}, toQt(lessonFolders().back().string())},
               [chosen](const QString& folder) { chosen(toPath(folder)); });
}

void presentTourDialog(Shell& shell, Document& document);

void openTour(Shell& shell, const std::filesystem::path& folder) {
    readThen(
        shell, [folder] { return readTour(folder); },
        [&shell, folder](const Tour& tour) {
            Document& document = shell.blankDocument();
            document.revisions.open(toQt(tour.steps.front().view.model.string()), [=, &shell, &document] {
                document.part<TourSession>().adopt(tour, folder);
                document.part<TourSession>().showStep(0);
                if (&shell.document() == &document)
                    presentTourDialog(shell, document);
            });
            shell.tabs().bringUp(document);
        });
}

void askForTourToEdit(Shell& shell) {
    askForTour(shell, "The Folder of the Tour to Edit",
               [&shell](const auto& folder) { openTour(shell, folder); });
}

void presentTourDialog(Shell& shell, Document& document) {
    const bool isNew = document.parts<TourDialog>().empty();
    auto& dialog = dialogOf<TourDialog>(document);
    if (isNew) {
        QObject::connect(&dialog, &TourDialog::playRequested, &shell,
                         [&shell, &document] { playTour(shell, document.part<TourSession>().folder()); });
        QObject::connect(&dialog, &TourDialog::openRequested, &shell, [&shell] { askForTourToEdit(shell); });
    }
    dialog.present();
}

QWidget* makeLessonStrip(Shell& shell, Document& document) {
    auto* strip = new LessonStrip(document);
    QObject::connect(&shell, &Shell::aboutToTogglePresenting, strip, &LessonStrip::setPresenting);
    QObject::connect(&shell, &Shell::currentChanged, strip,
                     [&shell, strip] { strip->setPresenting(shell.isPresenting()); });
    return strip;
}

} // namespace

void installTour(Shell& shell) {
    shell.forEachDocument([](Document& document) {
        document.add(new TourSession(document));
        followLesson(document);
    });
    shell.addToPage(Row::Aside, [&shell](Document& document) { return makeLessonStrip(shell, document); });

    Commands& commands = shell.commands();
    const Section section = commands.section("&Learn", 3);
    commands.add(section, {"make-tour", "Make a &Tour…", "Ctrl+G, U",
                           "Save views of this model as the steps of a lesson", hasModel,
                           [&shell](Document& document) { presentTourDialog(shell, document); }});
    commands.add(section, {"edit-tour",
                           "&Edit a Tour…",
                           "Ctrl+G, E",
                           "Open a saved tour to change it",
                           {},
                           [&shell](Document&) { askForTourToEdit(shell); }});
    commands.add(section, {"play-tour",
                           "Play a To&ur…",
                           "Shift+F11",
                           "Play the lesson in a folder in presentation mode",
                           {},
                           [&shell](Document&) {
                               askForTour(shell, "The Folder of the Tour to Play",
                                          [&shell](const auto& folder) { playTour(shell, folder); });
                           }});
}

} // namespace opscope
