#include "ui/canvas/fold_commands.h"

#include "core/blocks/known_blocks.h"
#include "ui/shell/commands.h"

namespace opscope {
namespace {

const Architecture& architectureOf(const Document& document) {
    return document.revisions.current()->architecture;
}

/// The overview's own groups are not in the picture that it gives way to, so their nodes stand for them.
void leaveOverview(Document& document) {
    std::vector<Item> items = document.selection.itemsWithCurrentLast();
    const Outline& modules = document.revisions.current()->outline;
    if (std::ranges::any_of(items, [&](const Item& item) {
            return std::holds_alternative<GroupId>(item) && !modules.has(std::get<GroupId>(item));
        })) {
        std::vector<NodeId> nodes = document.selection.selectedNodes();
        std::erase_if(nodes, [&](NodeId id) { return !modules.traits.isData(id); });
        items.assign(nodes.begin(), nodes.end());
    }
    document.view.setOverview(false);
    document.selection.restore(items);
    document.history.keepSelection();
    for (const Item& item : items) {
        if (const auto* group = std::get_if<GroupId>(&item);
            group != nullptr && document.view.folding()[*group] == Fold::Closed)
            document.view.toggle(*group);
    }
    document.view.reveal(items);
}

bool showsOverview(const Document& document) {
    return document.view.isOverview() && !document.view.view().only;
}

void toggleOverview(Document& document) {
    if (showsOverview(document))
        leaveOverview(document);
    else
        document.view.setOverview(true);
}

/// `fold` sets the modules anew. The blocks that are drawn as boxes stay so.
Command foldingModules(Command command, const std::function<Folding(const Revision&, const Folding&)>& fold) {
    command.run = [fold](Document& document) {
        const Revision& revision = *document.revisions.current();
        document.view.setOverview(false);
        document.view.change([&](ViewSettings& settings) {
            settings.folding = fold(revision, settings.folding);
            if (settings.outline)
                settings.folding.closeBlocks(*settings.outline, revision.outline);
        });
    };
    return command;
}

/// Closed modules would hide the blocks. One layer shows what all are like, so those in one come into sight:
/// in a layer that is open already, if there is one.
void bringIntoSight(Document& document, std::span<const Block> blocks) {
    const Outline& modules = document.revisions.current()->outline;
    document.view.change([&](ViewSettings& settings) {
        std::map<GroupId, std::vector<GroupId>> homesByLayer;
        for (const Block& block : blocks) {
            const GroupId home = modules.homeOf(block.nodes);
            GroupId layer = home;
            while (layer && !modules[layer].isMainRepeat)
                layer = modules[layer].parent;
            if (home && modules[home].graph == settings.trail.back())
                homesByLayer[layer].push_back(home);
        }
        const auto chosen = std::ranges::min_element(homesByLayer, {}, [&](const auto& entry) {
            return std::pair(!entry.first, settings.folding[entry.first] == Fold::Closed);
        });
        for (const GroupId home : chosen != homesByLayer.end() ? chosen->second : std::vector<GroupId>())
            settings.folding.openWayTo(modules, home);
    });
}

void toggleKnownBlocks(Document& document) {
    BlockChoice blocks = document.view.settings().blocks;
    blocks.known = !blocks.known;
    document.view.foldBlocks(blocks);
    if (blocks.known)
        bringIntoSight(document, architectureOf(document).knownBlocks);
}

void toggleMatches(Document& document) {
    BlockChoice blocks = document.view.settings().blocks;
    blocks.matches = blocks.matches ? nullptr
                                    : std::make_shared<const std::vector<Block>>(blocksOf(
                                          *document.match.answer(), document.query.title().toStdString()));
    document.view.foldBlocks(blocks);
    if (blocks.matches)
        bringIntoSight(document, *blocks.matches);
}

void foldRepeats(Document& document) {
    BlockChoice blocks = document.view.settings().blocks;
    blocks.repeated = true;
    document.view.foldBlocks(blocks);
    document.view.change([&](ViewSettings& settings) {
        settings.folding.closeRepeats(document.revisions.current()->outline);
    });
}

void addBlockCommands(Commands& commands, Section section) {
    const auto foldsMatches = [](Document& document) {
        return document.view.settings().blocks.matches != nullptr;
    };
    commands.add(section, {"fold-known", "Fold &Known Blocks", "Ctrl+G, K",
                           "Draw each attention, norm, activation and linear layer as one box",
                           [](Document& document) {
                               return hasModel(document) && !architectureOf(document).knownBlocks.empty();
                           },
                           toggleKnownBlocks,
                           [](Document& document) { return document.view.settings().blocks.known; }});
    commands.add(section,
                 {"fold-matches", "&Fold Matches", "Ctrl+G, F", "Draw each match of the query as one box",
                  [=](Document& document) { return hasMatches(document) || foldsMatches(document); },
                  toggleMatches, foldsMatches});
    commands.add(section, {"fold-repeats", "Fold &Repeated Blocks", "Ctrl+G, R",
                           "Draw what the model repeats as stacked boxes, whatever its names say",
                           [](Document& document) {
                               return hasModel(document) && !architectureOf(document).repeats.empty();
                           },
                           foldRepeats});
}

void addModuleCommands(Commands& commands, Section section) {
    commands.add(section, {"unfold", "&Unfold All", "Ctrl+U", "Draw every node, with no groups", hasModel,
                           [](Document& document) {
                               document.view.setOverview(false);
                               document.view.foldBlocks({});
                               document.view.change([](ViewSettings& settings) { settings.folding = {}; });
                           }});
    commands.add(section, foldingModules({"top-levels", "&Top Levels", "Ctrl+G, O",
                                          "Fold a large graph to its outer modules", hasModel},
                                         [](const Revision& revision, const Folding&) {
                                             return Folding::initial(*revision.model, revision.outline);
                                         }));
    commands.add(section, {"open-matches", "Open Groups with &Matches", "Ctrl+Shift+G",
                           "Open every group that holds a match", hasMatches, [](Document& document) {
                               document.view.setOverview(false);
                               const Outline& outline = *document.view.outline();
                               document.view.change([&](ViewSettings& settings) {
                                   for (const NodeId node : document.match.answer()->nodes())
                                       settings.folding.openWayTo(outline, outline.groupOf[node.index]);
                               });
                           }});
    for (std::uint32_t depth = 0; depth <= 4; ++depth) {
        commands.add(section.next(),
                     foldingModules({QString("depth-%1").arg(depth),
                                     depth == 0 ? "&Close All" : QString("Open to Depth &%1").arg(depth),
                                     QString("Alt+%1").arg(depth),
                                     "Open the groups down to this depth, and close the rest", hasModel},
                                    [depth](const Revision& revision, const Folding& before) {
                                        Folding folds = Folding::toDepth(revision.outline, depth);
                                        folds.stacksRuns = before.stacksRuns;
                                        return folds;
                                    }));
    }
    commands.add(section.next().next(),
                 {"stack", "&Stack Identical Layers", "Ctrl+Shift+K",
                  "Show a run of closed, identical layers as one box",
                  [](Document& document) { return hasModel(document) && !document.view.isOverview(); },
                  [](Document& document) {
                      document.view.change([](ViewSettings& settings) {
                          settings.folding.stacksRuns = !settings.folding.stacksRuns;
                      });
                  },
                  [](Document& document) { return document.view.folding().stacksRuns; }});
}

} // namespace

void addFoldCommands(Commands& commands) {
    const Section section = commands.section("&View", 1);
    commands.add(section, {"overview", "Overvie&w", "F4",
                           "Go between the whole model on one screen and the selected place", hasModel,
                           toggleOverview, showsOverview});
    const Section groups = commands.addSubmenu(section, "&Groups", "fold", hasModel);
    commands.action("fold").setToolTip("Fold and unfold groups");
    addBlockCommands(commands, groups);
    addModuleCommands(commands, groups.next());
}

} // namespace opscope
