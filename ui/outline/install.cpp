#include "ui/outline/cost_columns.h"
#include "ui/outline/find_field.h"
#include "ui/outline/outline_panel.h"
#include "ui/shell/shell.h"

namespace opscope {

void installOutline(Shell& shell) {
    shell.addPanel({"outlineDock", "Outline", Side::Left, [&shell](Document& document) {
                        auto* outline = new OutlinePanel(document.view, document.selection);
                        QObject::connect(outline, &OutlinePanel::menuRequested, &shell,
                                         [&shell](const QPoint& onScreen) {
                                             shell.commands().popUp({Context::Selection}, onScreen);
                                         });
                        QObject::connect(outline, &OutlinePanel::visibilityChanged,
                                         &document.add(new CostColumns(document)), &CostColumns::setWanted);
                        return outline;
                    }});

    QWidget* fields = shell.makeStack([](Document& document) {
        auto* field = new FindField(document.revisions, document.view, document.selection);
        QObject::connect(field, &FindField::reported, &document.notices, &Notices::mentioned);
        return field;
    });
    fields->setMinimumWidth(230);
    fields->setMaximumWidth(318);
    fields->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    Commands& commands = shell.commands();
    commands.addToEndOfToolBar(fields);
    commands.add(commands.section("&Edit", 2),
                 {"find", "&Find…", "Ctrl+F", "Find a node or value by name or type", hasModel,
                  [](Document& document) {
                      document.part<FindField>().setFocus();
                      document.part<FindField>().selectAll();
                  }});
}

} // namespace opscope
