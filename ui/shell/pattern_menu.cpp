#include "ui/panels/library_panel.h"
#include "ui/panels/pattern_panel.h"
#include "ui/panels/results_panel.h"
#include "ui/shell/main_window.h"
#include "ui/shell/menus.h"

#include <QDockWidget>
#include <QMenu>

namespace opscope {

void Menus::buildPatternMenu(QMenu& menu) {
    add(menu, {"new-query", "&New Query", QKeySequence::New, "Start again with an empty query", Need::Query},
        [this] { session_.query.adopt({}, {}); });
    add(menu,
        {"edit-text", "Edit as &Text", QKeySequence("Ctrl+T"), "Put the cursor in the query text",
         Need::Model},
        [this] {
            MainWindow::bringUp(*window_.patternDock_);
            window_.pattern_->focusText();
        });
    add(menu,
        {"library", "&Library", QKeySequence("Ctrl+B"), "Browse the ready patterns and your own",
         Need::Model},
        [this] { MainWindow::bringUp(*window_.libraryDock_); });
    add(menu,
        {"save-pattern", "Save to the Li&brary…", QKeySequence("Ctrl+Shift+B"),
         "Add this query to your own patterns", Need::Query},
        [this] { window_.library_->saveQuery(); });
    menu.addSeparator();
    add(menu,
        {"similar", "Find &Similar", QKeySequence("Ctrl+D"),
         "Find the structure of the selected nodes everywhere", Need::Selection},
        [this] { session_.similar.find(window_.selection_.selectedNodes()); });
    add(menu,
        {"pin", "P&in Query", QKeySequence("Ctrl+P"), "Keep this query lit while you ask others",
         Need::FreePin},
        [this] { session_.pins.pinQuery(); });
    menu.addSeparator();
    add(menu, {"next-path", "Ne&xt Match", QKeySequence("F3"), "Go to the next match or path", Need::Matches},
        [this] { window_.results_->step(true); });
    add(menu,
        {"previous-path", "&Previous Match", QKeySequence("Shift+F3"), "Go to the previous match or path",
         Need::Matches},
        [this] { window_.results_->step(false); });
    add(menu,
        {"all-paths", "&All Matches", QKeySequence("Ctrl+Shift+A"), "Light all matches or paths again",
         Need::Matches},
        [this] {
            session_.match.setPick(std::nullopt);
            session_.misses.show(std::nullopt);
        });
}

} // namespace opscope
