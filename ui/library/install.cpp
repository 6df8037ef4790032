#include "ui/library/library_panel.h"
#include "ui/render/strings.h"
#include "ui/shell/shell.h"
#include "ui/showcase/showcase.h"
#include "ui/widgets/looks.h"

namespace opscope {

void installLibrary(Shell& shell) {
    Library& library = shell.workspace().library;
    // The user may have been editing patterns elsewhere.
    QObject::connect(&shell, &Shell::activated, &library, &Library::refresh);
    const auto make = [&shell, &library](Document& document) {
        auto& counts = document.add(new LibraryCounts(library, document.revisions));
        document.activities.watch(counts.jobs(), "Counting the library's patterns");
        auto* panel = new LibraryPanel(document.query, library, counts, document.notices);
        QObject::connect(panel, &LibraryPanel::showRequested, &shell,
                         [&shell] { shell.docks().bringUp("patternDock"); });
        QObject::connect(panel, &LibraryPanel::loaded, &document.part<Showcase>(), &Showcase::showCard);
        return panel;
    };
    shell.addPanel(
        {"libraryDock", "Library", Side::Left, make, [&library](Document& document, bool isInSight) {
             if (isInSight)
                 library.refresh();
             document.part<LibraryCounts>().setWanted(isInSight);
         }});

    Commands& commands = shell.commands();
    const Section section = commands.section("&Pattern", 0);
    commands.add(section, {"library", "&Library", "Ctrl+B", "Browse the ready patterns and your own",
                           hasModel, [&shell](Document&) { shell.docks().bringUp("libraryDock"); }});
    commands.add(section, {"save-pattern", "Save to the Li&brary…", "Ctrl+Shift+B",
                           "Add this query to your own patterns", hasQuery, [](Document& document) {
                               document.part<LibraryPanel>().saveQuery(dialogParentOf(document));
                           }});
    commands.addToPalette("Pattern", [&library](Document&) {
        std::vector<Command> patterns;
        for (const LibraryPattern& pattern : library.patterns()) {
            if (pattern.file)
                patterns.push_back(
                    {.text = withoutMnemonic(Library::titleOf(pattern)),
                     .help = shown(pattern.name) + ": " + toQt(pattern.file->description).simplified(),
                     .isEnabled = hasModel,
                     .run = [pattern](Document& document) { document.part<LibraryPanel>().load(pattern); }});
        }
        return patterns;
    });
}

} // namespace opscope
