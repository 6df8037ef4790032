#include "ui/shell/frame_commands.h"

#include "core/io/load_model.h"
#include "ui/render/strings.h"
#include "ui/shell/copying.h"
#include "ui/shell/palette.h"
#include "ui/shell/shell.h"
#include "ui/shell/tabs.h"

#include <QApplication>
#include <QDockWidget>
#include <QMenu>
#include <QMessageBox>

namespace opscope {
namespace {

void addWindowCommands(Shell& shell) {
    Commands& commands = shell.commands();
    const Section closing = commands.section("&File", 9);
    commands.add(
        closing,
        {"new-window", "New &Window", "Ctrl+Shift+N", "Open another window", {}, [&shell](Document&) {
             constexpr QPoint aside(32, 32);
             Shell& other = makeWindow(shell.workspace(), shell.features());
             other.setGeometry(shell.normalGeometry().translated(aside));
             other.show();
         }});
    const auto hasSeveralTabs = [&shell](Document&) { return shell.tabs().count() > 1; };
    commands.add(closing, {"close-tab", "&Close Tab", "Ctrl+W", "Close this model",
                           [=](Document& document) {
                               return hasSeveralTabs(document) || !document.revisions.path().isEmpty();
                           },
                           [&shell](Document& document) { shell.closeTab(document); }});
    commands.add(closing, {"quit", "&Quit", "Ctrl+Q", "Close all windows", {}, [](Document&) {
                               for (QWidget* window : QApplication::topLevelWidgets()) {
                                   if (qobject_cast<Shell*>(window) != nullptr)
                                       window->close();
                               }
                           }});

    const Section around = commands.section("&View", 9);
    commands.add(around, {"next-tab", "&Next Tab", "Ctrl+Tab; Ctrl+PgDown", "Go to the next model",
                          hasSeveralTabs, [&shell](Document&) { shell.tabs().step(true); }});
    commands.add(around,
                 {"previous-tab", "P&revious Tab", "Ctrl+Shift+Tab; Ctrl+PgUp", "Go to the previous model",
                  hasSeveralTabs, [&shell](Document&) { shell.tabs().step(false); }});
    commands.add(around, {"palette",
                          "&Command Palette…",
                          "Ctrl+Shift+P",
                          "Find a command, a pattern or a recent file by its name",
                          {},
                          [&shell](Document&) {
                              const auto* palette = new Palette(shell.commands().offers(), shell);
                              QObject::connect(&shell, &Shell::currentChanged, palette, &QWidget::close);
                          }});
}

void addEditCommands(Shell& shell) {
    Commands& commands = shell.commands();
    const Section history = commands.section("&Edit", 0);
    commands.add(history, {"undo", "&Undo", "Ctrl+Z", "Undo the last edit of the model or the query",
                           [](Document& document) { return document.undo.canUndo(); },
                           [](Document& document) { document.undo.undo(); }});
    commands.add(history, {"redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y", "Redo what was undone",
                           [](Document& document) { return document.undo.canRedo(); },
                           [](Document& document) { document.undo.redo(); }});
    commands.add(history.next(),
                 {"copy",
                  "&Copy",
                  "Ctrl+C",
                  "Copy the selected text or rows, or the names of the selected items",
                  {},
                  [&shell](Document& document) { copySelected(shell.focusWidget(), document); }});
    commands.addButton(1, "undo");
    commands.addButton(1, "redo");
    commands.addToContext(Context::Selection, 9, {"copy"});
    commands.addToContext(Context::Results, 0, {"copy"});
    commands.addToContext(Context::EmptyCanvas, 9, {"palette"});
}

void addSettingCommands(Shell& shell) {
    Commands& commands = shell.commands();
    const Section looks = commands.section("&View", 3);
    const Section themes = commands.addSubmenu(looks, "&Theme");
    for (const auto& [id, text, keys] : {std::tuple("system", "As the &System", "Ctrl+G, T"),
                                         {"light", "&Light", "Ctrl+G, L"},
                                         {"dark", "&Dark", "Ctrl+G, D"}}) {
        Workspace* workspace = &shell.workspace();
        const QString theme = id;
        commands.add(themes, {id,
                              text,
                              keys,
                              "Choose the colours",
                              {},
                              [=](Document&) {
                                  workspace->changePreferences(
                                      [&](Preferences& preferences) { preferences.theme = theme; });
                              },
                              [=](Document&) { return workspace->preferences().theme == theme; }});
    }
    commands.addSubmenu(looks, "Panel&s", "panels", hasModel);
}

void showAbout(QWidget& window) {
    auto* about = new QMessageBox(QMessageBox::NoIcon, "About Opscope",
                                  "<h3>Opscope " + QApplication::applicationVersion() + "</h3>",
                                  QMessageBox::Close, &window);
    about->setIconPixmap(QApplication::windowIcon().pixmap(QSize(64, 64)));
    about->setInformativeText(QString("An explorer for ONNX graphs, under the Apache License "
                                      "2.0.\n\nBuilt with ONNX %1, Qt %2 and Graphviz.")
                                  .arg(toQt(onnxVersion()), qVersion()));
    about->setAttribute(Qt::WA_DeleteOnClose);
    about->open();
}

} // namespace

void addFrameCommands(Shell& shell) {
    Commands& commands = shell.commands();
    for (const char* title : {"&File", "&Edit", "&View", "&Inspect", "&Pattern", "&Transform", "&Learn"})
        commands.section(title, 0);
    addWindowCommands(shell);
    addEditCommands(shell);
    addSettingCommands(shell);
    commands.addList(commands.section("&Inspect", 3), "With &the Selection", "Selection",
                     commands.listFor({Context::Selection}));
    commands.add(commands.section("&Help", 9), {"about",
                                                "&About Opscope",
                                                "Shift+F1",
                                                "Show the versions of Opscope and its libraries",
                                                {},
                                                [&shell](Document&) { showAbout(shell); }});
}

void addPanelCommand(Shell& shell, QDockWidget& dock, const QString& keys,
                     const std::function<bool()>& isInSight) {
    Commands& commands = shell.commands();
    const std::size_t number = shell.docks().count();
    commands.add({commands.action("panels").menu(), 0},
                 {dock.objectName() + "-toggle", dock.windowTitle(),
                  keys.isEmpty() ? QString("Ctrl+G, %1").arg(number) : keys, "Show or hide this panel",
                  hasModel,
                  [&shell, &dock, isInSight](Document&) {
                      isInSight() ? dock.hide() : shell.docks().bringUp(dock.objectName());
                  },
                  [isInSight](Document&) { return isInSight(); }});
    QObject::connect(commands.action("panels").menu(), &QMenu::aboutToShow, &commands, &Commands::refresh,
                     Qt::UniqueConnection);
}

} // namespace opscope
