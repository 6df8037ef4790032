#include "core/view/view_file.h"
#include "ui/export/exporter.h"
#include "ui/files/supplied_models.h"
#include "ui/shell/shell.h"
#include "ui/shell/tabs.h"
#include "ui/views/last_view.h"
#include "ui/widgets/file_choice.h"

#include <QFileInfo>

namespace opscope {
namespace {

constexpr const char* viewFilter = "Opscope views (*.opv)";

/// The file that a tab's view came from or went to.
struct ViewFile : QObject {
    QString path;
};

void openWithModel(Shell& shell, const QString& path, const SavedView& view,
                   const Shell::WhenOpen& whenOpen) {
    Document& document = shell.blankDocument();
    document.part<LastView>().skipNext();
    document.revisions.open(toQt(view.model.string()), [=, &document] {
        document.part<ViewFile>().path = QFileInfo(path).absoluteFilePath();
        document.part<ViewKeeper>().show([view] { return view; }, ViewKeeper::Purpose::Opened,
                                         [whenOpen, &document] { whenOpen(document); });
    });
    shell.tabs().bringUp(document);
}

void askForModel(Shell& shell, const QString& path, SavedView view, const Shell::WhenOpen& whenOpen) {
    const QString name = shown(view.model.filename().string());
    askForFile(&shell,
               {FileChoice::Kind::Open,
                "The View's Model Is Missing: Find " + name,
                {modelFilter, "All files (*)"},
                toQt(toPath(path).parent_path().string())},
               [=, &shell](const QString& model) mutable {
                   view.model = toPath(model);
                   openWithModel(shell, path, view, whenOpen);
               });
    emit shell.document().notices.mentioned("The view's model is missing: " + shown(view.model.string()));
}

void openView(Shell& shell, const QString& path, const Shell::WhenOpen& whenOpen) {
    auto* reader = new JobRunner(&shell);
    reader->start([=, &shell](const Job& job) {
        const Result<SavedView> view = readView(toPath(path));
        std::error_code absent;
        job.post([=, &shell, hasItsModel = view && std::filesystem::exists(view->model, absent)] {
            reader->deleteLater();
            if (!view)
                emit shell.document().notices.failed(asSentence("could not open " + view.error().message));
            else if (hasItsModel)
                openWithModel(shell, path, *view, whenOpen);
            else
                askForModel(shell, path, *view, whenOpen);
        });
    });
}

void saveViewAs(Document& document) {
    const QString earlier = document.part<ViewFile>().path;
    const std::filesystem::path beside =
        std::filesystem::path(document.revisions.model()->path).replace_extension("opv");
    askForFile(dialogParentOf(document),
               {FileChoice::Kind::Save,
                "Save View",
                {viewFilter},
                earlier.isEmpty() ? toQt(beside.string()) : earlier},
               [&document](const QString& path) {
                   document.part<ViewFile>().path = path;
                   document.part<Exporter>().saveText(
                       [view = document.part<ViewKeeper>().snapshot(), file = toPath(path)](const Control&) {
                           return encodeView(view(), fileBehind(file).parent_path());
                       },
                       "the view", path);
                   if (document.revisions.hasEdits())
                       emit document.notices.warned(
                           "A view holds no edits: it opens the model as its file has it. "
                           "For a view of the edited model, save that model and open it.");
               });
}

} // namespace

void installViews(Shell& shell) {
    shell.forEachDocument([&shell](Document& document) {
        document.add(new ViewFile);
        auto& keeper = document.add(new ViewKeeper(document));
        document.add(new LastView(document, keeper, shell.workspace().setup().keptFolder / "views"));
    });
    shell.addOpener("opv", [&shell](const QString& path, const Shell::WhenOpen& whenOpen) {
        openView(shell, path, whenOpen);
    });

    Commands& commands = shell.commands();
    const Section section = commands.section("&File", 1);
    commands.add(section,
                 {"open-view",
                  "Open &View…",
                  "Ctrl+Alt+O",
                  "Open a saved view, with its model",
                  {},
                  [&shell](Document& document) {
                      askForFiles(
                          &shell,
                          {FileChoice::Kind::Open, "Open View", {viewFilter}, folderToBrowse(document)},
                          [&shell](const QStringList& paths) { shell.open(paths); });
                  }});
    commands.add(section, {"save-view", "Save V&iew…", "Ctrl+Alt+V",
                           "Save what is on screen, to open again or to send", hasPicture, saveViewAs});
}

} // namespace opscope
