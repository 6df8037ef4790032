#include "core/edit/steps_file.h"
#include "ui/compare/compare_panel.h"
#include "ui/editing/history_panel.h"
#include "ui/editing/item_edits.h"
#include "ui/files/model_writer.h"
#include "ui/shell/tab_page.h"
#include "ui/widgets/file_choice.h"

namespace opscope {
namespace {

constexpr const char* historyDock = "historyDock";
constexpr const char* stepsFilter = "Steps (*.opsteps)";

bool hasEdits(const Document& document) {
    return document.revisions.hasEdits();
}

void saveSteps(Document& document) {
    askForFile(dialogParentOf(document),
               {FileChoice::Kind::Save,
                "Save Steps",
                {stepsFilter},
                document.part<ModelWriter>().nameAfterModel(".opsteps")},
               [&document, edits = document.revisions.history().edits()](const QString& path) {
                   const Result<void> written = saveStepsFile(edits, toPath(path));
                   emit written ? document.notices.mentioned("Saved " + path)
                                : document.notices.failed(asSentence(written.error().message));
               });
}

void replaySteps(Shell& shell, Document& document, const QString& path) {
    Result<std::vector<Edit>> edits = readStepsFile(toPath(path));
    if (!edits || !hasModel(document)) {
        emit document.notices.failed(edits ? "Open a model first, and then its steps."
                                           : asSentence("could not open " + edits.error().message));
        return;
    }
    shell.docks().bringUp(historyDock);
    document.editor.apply(std::move(*edits));
}

/// A reload brings the next export, for which the steps are meant too.
void offerStepsAfterReload(Document& document) {
    const auto earlier = std::make_shared<EditedModel>();
    Revisions& revisions = document.revisions;
    QObject::connect(&revisions, &Revisions::aboutToLoad, &document,
                     [&revisions, earlier] { *earlier = revisions.history(); });
    QObject::connect(&revisions, &Revisions::loaded, &document, [&document, earlier] {
        const EditedModel before = std::exchange(*earlier, {});
        if (!before.steps.empty() && before.source->path == document.revisions.model()->path)
            emit document.notices.offered(
                toQt("The model had " + counted(before.steps.size(), "edit") + " before it was read again."),
                "Replay", [&document, edits = before.edits()] { document.editor.apply(edits); });
    });
}

void addModelEdits(Shell& shell, Section section) {
    Commands& commands = shell.commands();
    commands.add(section, {"fix-sizes", "Fix the &Given Sizes", "Ctrl+Alt+M, G",
                           "Write the sizes that are given above the graph into the model",
                           [](Document& document) {
                               return hasModel(document) &&
                                      document.revisions.sizedModel()->inference->freeSizes !=
                                          document.revisions.model()->inference->freeSizes;
                           },
                           [](Document& document) {
                               document.editor.apply({sizesGivenTo(*document.revisions.sizedModel())});
                           }});
    commands.add(section, {"fold-shapes", "&Fold Shape Arithmetic", "Ctrl+Alt+M, F",
                           "Replace the shape arithmetic that the model's sizes decide by its result",
                           hasModel, [](Document& document) { document.editor.apply({FoldShapes()}); }});
    commands.add(section, {"inline", "I&nline All Functions", "Ctrl+Alt+M, I",
                           "Replace the calls of local functions by their bodies",
                           [](Document& document) {
                               return hasModel(document) &&
                                      std::ranges::any_of(document.revisions.model()->operators,
                                                          [](const auto& op) { return bool(op->function); });
                           },
                           [](Document& document) { document.editor.apply({InlineCalls()}); }});
    commands.add(section, {"convert-opset", "Convert to an &Opset…", "Ctrl+Alt+M, O",
                           "Convert the model, and keep its functions and metadata", hasModel,
                           [&shell](Document& document) {
                               document.selection.choose({});
                               editInInspector(shell, document, "opset");
                           }});
}

void addHistoryCommands(Shell& shell, Section section) {
    Commands& commands = shell.commands();
    commands.add(section, {"verify", "&Verify the Edits", "Ctrl+Alt+M, V",
                           "Run the model before and after, and show where they differ", hasEdits,
                           [&shell](Document& document) {
                               shell.docks().bringUp(historyDock);
                               document.part<VerifySession>().verify();
                           }});
    commands.add(section,
                 {"save-steps", "&Save Steps…", "Ctrl+Alt+M, S",
                  "Write the edits to a file, to replay them on the next export", hasEdits, saveSteps});
    commands.add(section,
                 {"replay-steps", "Repla&y Steps…", "Ctrl+Alt+M, R", "Make the edits of a steps file",
                  hasModel, [&shell](Document& document) {
                      askForFile(
                          dialogParentOf(document),
                          {FileChoice::Kind::Open, "Replay Steps", {stepsFilter, "All files (*)"}, {}},
                          [&shell, &document](const QString& path) { replaySteps(shell, document, path); });
                  }});
}

} // namespace

void installEditing(Shell& shell) {
    const Section section = shell.commands().section("&Transform", 1);
    addItemEdits(shell, section);
    addModelEdits(shell, section.next());
    addHistoryCommands(shell, section.next().next());
    shell.addFileKind(
        "opsteps", [&shell](Document& document, const QString& path) { replaySteps(shell, document, path); });
    const auto make = [&shell](Document& document) {
        offerStepsAfterReload(document);
        auto& verifier = document.add(new VerifySession(document));
        QObject::connect(&verifier, &VerifySession::diverged, &document, [&shell, &document] {
            shell.docks().bringUp("compareDock");
            if (const auto& values = document.revisions.measured().values; values && values->firstDivergence)
                document.part<ComparePanel>().goToDivergence();
        });
        return new HistoryPanel(document, verifier, shell.commands());
    };
    shell.addPanel({historyDock, "History", Side::LowerRight, make, {}, "Ctrl+Alt+M, H"});
}

} // namespace opscope
