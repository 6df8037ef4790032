#include "ui/files/file_watch.h"
#include "ui/files/model_writer.h"
#include "ui/files/supplied_models.h"
#include "ui/files/welcome_page.h"
#include "ui/render/strings.h"
#include "ui/shell/shell.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/looks.h"

#include <QFileInfo>

namespace opscope {
namespace {

void browseForModels(Shell& shell) {
    askForFiles(&shell,
                {FileChoice::Kind::Open,
                 "Open Model",
                 {modelFilter, "All files (*)"},
                 folderToBrowse(shell.document())},
                [&shell](const QStringList& paths) { shell.open(paths); });
}

void reload(Document& document) {
    document.part<ModelWriter>().unlessUnsaved([&document] { document.revisions.reload(); });
}

void setUp(Document& document) {
    document.add(new ModelWriter(document));
    document.add(new SuppliedModel(document.revisions));
    const FileWatch* watch = &document.add(new FileWatch(document.revisions));
    QObject::connect(watch, &FileWatch::changed, &document, [&document](const QString& name) {
        emit document.notices.offered(name + " has changed on disk.", "Reload",
                                      [&document] { reload(document); });
    });
    QObject::connect(watch, &FileWatch::removed, &document, [&document](const QString& name) {
        emit document.notices.warned(
            name + " is no longer on disk. The graph stays, but its large tensors cannot be read.");
    });
    QObject::connect(&document.revisions, &Revisions::loaded, &document, [&document] {
        if (!document.part<SuppliedModel>().isOpen())
            Preferences::noteOpened(document.revisions.path());
    });
}

void addLists(Shell& shell, Section section) {
    shell.commands().addList(section, "Open &Recent", "Recent file", [&shell](Document&) {
        std::vector<Command> commands;
        for (const QString& path : Preferences::recentModels())
            commands.push_back({.text = withoutMnemonic(QFileInfo(path).fileName()) + '\t' +
                                        withoutMnemonic(QFileInfo(path).path()),
                                .help = path,
                                .run = [&shell, path](Document&) { shell.open({path}); }});
        return commands;
    });
    shell.commands().addList(
        section, "Open Sa&mple", "Sample", [&shell, samples = bundledSamples()](Document&) {
            std::vector<Command> commands;
            for (const Sample& sample : samples)
                commands.push_back({.text = withoutMnemonic(toQt(sample.query.title)),
                                    .help = toQt(sample.query.description).simplified(),
                                    .run = [&shell, sample](Document&) { openSample(shell, sample); }});
            return commands;
        });
}

} // namespace

void installFiles(Shell& shell) {
    shell.forEachDocument(setUp);

    Commands& commands = shell.commands();
    const Section models = commands.section("&File", 0);
    commands.add(
        models,
        {"open", "&Open Model…", "Ctrl+O", "Open ONNX models, each in a tab", {}, [&shell](Document&) {
             browseForModels(shell);
         }});
    addLists(shell, models);
    commands.add(models, {"reload", "Reloa&d", "F5",
                          "Read the model's file again, keeping the query and the view", hasModel, reload});
    commands.add(models, {"save-model-as", "Save Mode&l As…", "Ctrl+Alt+S",
                          "Write the model, with its edits, to a new file", hasModel, [](Document& document) {
                              document.part<ModelWriter>().saveModelAs(dialogParentOf(document));
                          }});
    commands.addButton(0, "open", "Open");

    auto* welcome = new WelcomePage;
    shell.setStartPage(welcome);
    QObject::connect(welcome, &WelcomePage::commandChosen, &shell,
                     [&commands](const QString& id) { commands.action(id).trigger(); });
    QObject::connect(welcome, &WelcomePage::modelChosen, &shell,
                     [&shell](const QString& path) { shell.open({path}); });
    QObject::connect(welcome, &WelcomePage::sampleChosen, &shell,
                     [&shell](const Sample& sample) { openSample(shell, sample); });
}

} // namespace opscope
