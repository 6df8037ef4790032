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
    const auto extractDialog = [&shell](Document& document) -> ExtractDialog& {
        const std::function<void(const QString&)> openModel = [&shell](const QString& path) {
            shell.open({path});
        };
        return dialogOf<ExtractDialog>(document, openModel);
    };
    commands.addToContext(Context::Selection, 6, [extractDialog](Document& document) {
        const Item item = document.selection.currentItem();
        const auto* wire = std::get_if<ValueId>(&item);
        const Model& model = *document.revisions.model();
        std::vector<Command> cuts;
        for (const auto& [side, text] : {std::pair(SideOfCut::Before, "Cut Here: Extract What Lies Before…"),
                                         {SideOfCut::After, "Cut Here: Extract What Lies After…"}}) {
            if (wire != nullptr && model[*wire].producer && !model[*wire].tensor &&
                (side == SideOfCut::Before || !model.uses[wire->index].empty()))
                cuts.push_back({.text = text,
                                .help = "Save that side of the wire as a model that runs",
                                .run = [extractDialog, value = *wire, chosen = side](Document& in) {
                                    extractDialog(in).presentAt(value, chosen);
                                }});
        }
        return cuts;
    });
    commands.add(section, {"extract", "&Extract…", "Ctrl+Shift+X",
                           "Save the matches or the selection as a model that runs", hasModel,
                           [extractDialog](Document& document) { extractDialog(document).present(); }});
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
