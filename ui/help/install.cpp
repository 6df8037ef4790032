#include "ui/help/examples.h"
#include "ui/help/help_window.h"
#include "ui/help/shortcuts_page.h"
#include "ui/shell/shell.h"

namespace opscope {
namespace {

/// Made when it is first needed, by which time every feature has added its commands.
HelpWindow& helpOf(Shell& shell) {
    if (auto* made = shell.findChild<HelpWindow*>({}, Qt::FindDirectChildrenOnly))
        return *made;
    std::vector<ManualPage> pages = compiledPages();
    const auto glossary = std::ranges::find(pages, glossaryPage, &ManualPage::path);
    pages.insert(glossary, pageOfShortcuts(shell.commands()));
    auto* help = new HelpWindow(std::move(pages), shell.workspace(), &shell);
    auto* examples = new ExampleLoader(shell);
    QObject::connect(help, &HelpWindow::exampleChosen, examples, [&shell, examples](const QString& query) {
        examples->load(query);
        shell.raise();
        shell.activateWindow();
    });
    return *help;
}

} // namespace

void installHelp(Shell& shell) {
    Commands& commands = shell.commands();
    const Section section = commands.section("&Help", 0);
    const auto opening = [&shell](const char* page) {
        return [&shell, page](Document&) { helpOf(shell).present({page}); };
    };
    commands.add(
        section,
        {"help-manual", "&Manual", "Ctrl+G, B", "Read and search the manual", {}, opening(frontPage)});
    commands.add(section, {"help-syntax",
                           "Syntax &Card",
                           "Ctrl+/",
                           "See the query language on one page, with examples to click",
                           {},
                           opening(syntaxCardPage)});
    commands.add(section,
                 {"help-glossary", "&Glossary", "Ctrl+G, G", "Look up a word", {}, opening(glossaryPage)});
    commands.add(section, {"help-shortcuts",
                           "&Shortcuts",
                           "Ctrl+G, Y",
                           "List the keys of all commands",
                           {},
                           opening(shortcutsPage)});
}

} // namespace opscope
