#include "ui/results/results_panel.h"
#include "ui/results/row_commands.h"

namespace opscope {
namespace {

QWidget* makeResults(Shell& shell, Document& document) {
    auto* panel = new ResultsPanel(document);
    QObject::connect(&document.misses, &MissSession::asked, &shell,
                     [&shell] { shell.docks().bringUp("resultsDock"); });
    QObject::connect(
        panel, &ResultsPanel::menuRequested, &shell, [&shell](bool isAboutNode, const QPoint& onScreen) {
            shell.commands().popUp(isAboutNode ? std::vector{Context::Selection, Context::Results}
                                               : std::vector{Context::Results},
                                   onScreen);
        });
    QObject::connect(panel, &ResultsPanel::rowsChanged, &document, &Document::changed);
    return panel;
}

} // namespace

void installResults(Shell& shell) {
    shell.addPanel({"resultsDock", "Results", Side::LowerRight,
                    [&shell](Document& document) { return makeResults(shell, document); }});

    Commands& commands = shell.commands();
    const Section section = commands.section("&Pattern", 2);
    commands.add(section, {"next-path", "Ne&xt Match", "F3", "Go to the next match or path", hasMatches,
                           [](Document& document) { document.part<ResultsPanel>().step(true); }});
    commands.add(section,
                 {"previous-path", "&Previous Match", "Shift+F3", "Go to the previous match or path",
                  hasMatches, [](Document& document) { document.part<ResultsPanel>().step(false); }});
    commands.add(section, {"all-paths", "&All Matches", "Ctrl+Shift+A", "Light all matches or paths again",
                           hasMatches, [](Document& document) {
                               document.match.setPick(std::nullopt);
                               document.misses.show(std::nullopt);
                           }});
    commands.addToContext(Context::Results, 1, {"all-paths"});
    addRowCommands(shell);
    commands.addToContext(Context::Selection, 0, [](Document& document) -> std::vector<Command> {
        const NodeId node = selectedNode(document);
        if (!node)
            return {};
        return {{.text = "Why Not This One?",
                 .help = "Say what keeps this node from matching",
                 .isEnabled = [](Document& in) { return in.match.isCurrent(); },
                 .run = [node](Document& in) { in.misses.askAbout(node); }}};
    });
}

} // namespace opscope
