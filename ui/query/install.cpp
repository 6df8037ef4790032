#include "core/compose/ppq_writer.h"
#include "ui/files/supplied_models.h"
#include "ui/query/pattern_panel.h"
#include "ui/query/pin_naming.h"
#include "ui/query/similar_session.h"
#include "ui/render/strings.h"
#include "ui/shell/shell.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/question.h"

#include <QClipboard>
#include <QGuiApplication>

namespace opscope {
namespace {

constexpr const char* queryFilter = "Opscope queries (*.opq)";

void openQuery(Document& document, const QString& path) {
    if (const Result<void> opened = document.query.open(path); !opened)
        emit document.notices.failed(asSentence("could not open " + opened.error().message));
}

void saveQuery(Document& document, bool asksForName, const std::function<void()>& whenSaved = {}) {
    const auto saveTo = [&document, whenSaved](const QString& path) {
        if (const Result<void> saved = document.query.save(path); !saved)
            emit document.notices.failed(asSentence(saved.error().message));
        else if (whenSaved)
            whenSaved();
    };
    const QString current = document.query.filePath();
    if (asksForName || current.isEmpty())
        askForFile(
            dialogParentOf(document),
            {FileChoice::Kind::Save, "Save Query", {queryFilter}, current.isEmpty() ? "query.opq" : current},
            saveTo);
    else
        saveTo(current);
}

void copyAsPpq(Document& document) {
    const std::optional<Query>& query = document.query.query();
    const Result<std::string> python =
        query ? ppqCallOf(*query, *document.revisions.model()) : failure("there is no query");
    if (!python) {
        emit document.notices.failed(asSentence("nothing was copied: " + python.error().message));
        return;
    }
    QGuiApplication::clipboard()->setText(toQt(*python));
    emit document.notices.mentioned("Copied the query as Python for PPQ");
}

void guardQuery(Document& document) {
    document.addGuard({[&document] { return document.query.isModified(); },
                       [&document](const std::function<void()>& proceed) {
                           askToSave(
                               dialogParentOf(document), "unsavedQuery",
                               "The query has changed since it was saved.",
                               [&document, proceed] { saveQuery(document, false, proceed); }, proceed);
                       }});
}

void addFileCommands(Commands& commands) {
    const Section section = commands.section("&File", 1);
    commands.add(
        section,
        {"open-query", "Open Q&uery…", "Ctrl+Shift+O", "Open an .opq file", {}, [](Document& document) {
             askForFile(dialogParentOf(document),
                        {FileChoice::Kind::Open,
                         "Open Query",
                         {queryFilter, "All files (*)"},
                         folderToBrowse(document)},
                        [&document](const QString& path) { openQuery(document, path); });
         }});
    commands.add(section, {"save-query", "&Save Query", "Ctrl+S", "Save the query as an .opq file", hasQuery,
                           [](Document& document) { saveQuery(document, false); }});
    commands.add(section,
                 {"save-query-as", "Save Query &As…", "Ctrl+Shift+S", "Save the query under another name",
                  hasQuery, [](Document& document) { saveQuery(document, true); }});
}

CommandList usesOfNode(bool wholeType) {
    return [wholeType](Document& document) {
        std::vector<Command> commands;
        const NodeId node = selectedNode(document);
        if (!node)
            return commands;
        const QString what =
            wholeType ? "Any " + inCommand((*document.revisions.model())[node].type()) : "This Node";
        for (const auto& [clause, text] : {std::pair(Clause::Start, "Start at "),
                                           {Clause::Relay, "Relay through "},
                                           {Clause::End, "End at "}})
            commands.push_back(
                {.text = text + what, .help = "Add this to the walk", .run = [=, use = clause](Document& in) {
                     in.query.use(node, use, wholeType);
                 }});
        return commands;
    };
}

} // namespace

void installQuery(Shell& shell) {
    shell.addFileKind("opq", openQuery);
    shell.forEachDocument([&shell](Document& document) {
        guardQuery(document);
        auto& similar =
            document.add(new SimilarSession(document.revisions, document.query, document.notices));
        document.activities.watch(similar.jobs(), "Writing the query");
        QObject::connect(&similar, &SimilarSession::written, &shell,
                         [&shell] { shell.docks().bringUp("patternDock"); });
    });
    shell.addPanel({"patternDock", "Pattern", Side::Left,
                    [](Document& document) { return new PatternPanel(document); }});

    Commands& commands = shell.commands();
    addFileCommands(commands);
    const Section writing = commands.section("&Pattern", 0);
    commands.add(writing, {"new-query", "&New Query", "Ctrl+N", "Start again with an empty query", hasQuery,
                           [](Document& document) { document.query.adopt({}, {}); }});
    commands.add(writing, {"edit-text", "Edit as &Text", "Ctrl+T", "Put the cursor in the query text",
                           hasModel, [&shell](Document& document) {
                               shell.docks().bringUp("patternDock");
                               document.part<PatternPanel>().focusText();
                           }});
    commands.add(writing,
                 {"copy-as-ppq", "Copy as PP&Q Call", "Ctrl+Alt+C", "Copy Python that asks PPQ the same",
                  [](Document& document) { return hasModel(document) && document.query.isWhole(); },
                  copyAsPpq});
    commands.add(writing.next(),
                 {"similar", "Find &Similar", "Ctrl+D", "Find the structure of the selected nodes everywhere",
                  [](Document& document) { return document.selection.hasNodes(); },
                  [](Document& document) {
                      document.part<SimilarSession>().find(document.selection.selectedNodes());
                  }});
    commands.add(writing.next(),
                 {"pin", "P&in Query", "Ctrl+P", "Keep this query lit in every tab while you ask others",
                  [](Document& document) { return document.pins.shared().canPin(document.query); },
                  [](Document& document) { document.pins.shared().pin(document.query); }});
    addPinNaming(commands, writing.next());
    commands.addToContext(Context::Selection, 0, {"similar"});
    commands.addToContext(Context::Selection, 1, usesOfNode(true));
    commands.addToContext(Context::Selection, 2, usesOfNode(false));
    commands.addToContext(Context::Results, 1, {"pin", "pin-as"});
}

} // namespace opscope
