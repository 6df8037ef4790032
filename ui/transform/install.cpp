#include "ui/shell/shell.h"
#include "ui/transform/extract_dialog.h"
#include "ui/transform/partition_panel.h"
#include "ui/transform/rewrite_dialog.h"

namespace opscope {

void installTransform(Shell& shell) {
    const auto make = [](Document& document) {
        auto& partition = document.add(new PartitionSession(document.revisions, document.view));
        document.activities.watch(partition.jobs(), "Partitioning");
        return new PartitionPanel(document, partition);
    };
    shell.addPanel({"partitionDock", "Partition", Side::Left, make, [](Document& document, bool isInSight) {
                        document.part<PartitionSession>().setActive(isInSight);
                    }});
    shell.addFileKind("part", [&shell](Document& document, const QString& path) {
        if (document.part<PartitionPanel>().openRules(path) && hasModel(document))
            shell.docks().bringUp("partitionDock");
    });

    Commands& commands = shell.commands();
    const Section section = commands.section("&Transform", 0);
    commands.add(section, {"extract", "&Extract…", "Ctrl+Shift+X",
                           "Save the matches or the selection as a model that runs", hasModel,
                           [](Document& document) { dialogOf<ExtractDialog>(document).present(); }});
    commands.add(section, {"partition", "&Partition", "Ctrl+Alt+P", "Split the model between backends",
                           hasModel, [&shell](Document&) { shell.docks().bringUp("partitionDock"); }});
    commands.add(section, {"rewrite", "&Rewrite…", "Ctrl+R", "Replace what a pattern matches", hasModel,
                           [&shell](Document& document) {
                               dialogOf<RewriteDialog>(document, shell.workspace().library).present();
                           }});
    commands.addButton(0, "extract", "Extract");
    commands.addToContext(Context::Results, 2, {"extract"});
}

} // namespace opscope
