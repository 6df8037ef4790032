#include "ui/canvas/view_commands.h"

#include "ui/canvas/canvas.h"
#include "ui/render/strings.h"
#include "ui/shell/shell.h"

namespace opscope {
namespace {

Canvas& canvasOf(const Document& document) {
    return document.part<Canvas>();
}

void addZooming(Commands& commands) {
    const Section section = commands.section("&View", 0);
    commands.add(section, {"zoom-in", "Zoom &In", "Ctrl++; Ctrl+=", "Zoom in", hasPicture,
                           [](Document& document) { canvasOf(document).zoomBy(Canvas::zoomStep); }});
    commands.add(section, {"zoom-out", "Zoom &Out", "Ctrl+-", "Zoom out", hasPicture,
                           [](Document& document) { canvasOf(document).zoomBy(1 / Canvas::zoomStep); }});
    commands.add(section, {"actual-size", "&Actual Size", "Ctrl+1", "Zoom to 100%", hasPicture,
                           [](Document& document) {
                               canvasOf(document).zoomBy(1 / document.navigator.camera().zoom());
                           }});
    commands.add(section, {"fit", "&Fit", "Ctrl+0", "Show the whole picture", hasPicture,
                           [](Document& document) { document.navigator.fit(); }});
}

/// A switch of the tab's own view. Tabs that are opened later start with it too.
template <typename Read, typename Write>
Command styleSwitch(Workspace& workspace, Command command, bool Preferences::* flag, Read read, Write write) {
    command.isChecked = [read](Document& document) { return read(document.view.settings()); };
    command.run = [=, &workspace](Document& document) {
        const bool isOn = !read(document.view.settings());
        document.view.change([&](ViewSettings& settings) { write(settings, isOn); });
        workspace.changePreferences([&](Preferences& preferences) { preferences.*flag = isOn; });
    };
    return command;
}

void addFiltering(Shell& shell) {
    Commands& commands = shell.commands();
    const Section section = commands.section("&View", 1);
    commands.add(section, {"only-matches", "Only &Matches", "Ctrl+M", "Lay out the match alone", hasModel,
                           [](Document& document) {
                               document.view.change([](ViewSettings& settings) {
                                   settings.onlyMatches = !settings.onlyMatches;
                                   settings.focus = {};
                               });
                           },
                           [](Document& document) {
                               return document.view.settings().onlyMatches && !document.view.settings().focus;
                           }});
    const auto hasFocus = [](Document& document) {
        return static_cast<bool>(document.view.settings().focus);
    };
    commands.add(section, {"focus", "Foc&us on Selected Node", "Ctrl+K",
                           "Show just the neighbourhood of the selected node",
                           [=](Document& document) { return hasFocus(document) || selectedNode(document); },
                           [](Document& document) {
                               document.view.change([&](ViewSettings& settings) {
                                   settings.focus = settings.focus ? NodeId() : selectedNode(document);
                               });
                           },
                           hasFocus});
    commands.add(section,
                 styleSwitch(
                     shell.workspace(),
                     {"hide-shapes", "&Hide Shape Arithmetic", "Ctrl+H",
                      "Tuck away the nodes that only compute shapes", hasModel},
                     &Preferences::hidesShapeArithmetic,
                     [](const ViewSettings& settings) { return settings.hidesShapeArithmetic; },
                     [](ViewSettings& settings, bool isOn) { settings.hidesShapeArithmetic = isOn; }));
}

Command folding(Command command,
                const std::function<Folding(const Document&, const Revision&, Folding)>& fold) {
    command.run = [fold](Document& document) {
        document.view.change([&](ViewSettings& settings) {
            settings.folding = fold(document, *document.revisions.current(), settings.folding);
        });
    };
    return command;
}

void addFolding(Commands& commands) {
    const Section section = commands.section("&View", 1);
    const Section groups = commands.addSubmenu(section, "&Groups", "fold", hasModel);
    commands.action("fold").setToolTip("Fold and unfold groups");
    commands.add(groups,
                 folding({"unfold", "&Unfold All", "Ctrl+U", "Draw every node, with no groups", hasModel},
                         [](const Document&, const Revision&, const Folding&) { return Folding(); }));
    commands.add(groups, folding({"overview", "As When &Opened", "Ctrl+G, O",
                                  "Fold a large graph to its overview", hasModel},
                                 [](const Document&, const Revision& revision, const Folding&) {
                                     return Folding::initial(*revision.model, revision.outline);
                                 }));
    commands.add(groups, folding({"open-matches", "Open Groups with &Matches", "Ctrl+Shift+G",
                                  "Open every group that holds a match", hasMatches},
                                 [](const Document& document, const Revision& revision, Folding folds) {
                                     for (const NodeId node : document.match.answer()->nodes())
                                         folds.openWayTo(revision.outline,
                                                         revision.outline.groupOf[node.index]);
                                     return folds;
                                 }));
    for (std::uint32_t depth = 0; depth <= 4; ++depth) {
        commands.add(groups.next(),
                     folding({QString("depth-%1").arg(depth),
                              depth == 0 ? "&Close All" : QString("Open to Depth &%1").arg(depth),
                              QString("Alt+%1").arg(depth),
                              "Open the groups down to this depth, and close the rest", hasModel},
                             [depth](const Document&, const Revision& revision, const Folding& before) {
                                 Folding folds = Folding::toDepth(revision.outline, depth);
                                 folds.stacksRuns = before.stacksRuns;
                                 return folds;
                             }));
    }
    commands.add(groups.next().next(),
                 folding({"stack",
                          "&Stack Identical Layers",
                          "Ctrl+Shift+K",
                          "Show a run of closed, identical layers as one box",
                          hasModel,
                          {},
                          [](Document& document) { return document.view.settings().folding.stacksRuns; }},
                         [](const Document&, const Revision&, Folding folds) {
                             folds.stacksRuns = !folds.stacksRuns;
                             return folds;
                         }));
    commands.add(section, {"go-out", "To the Out&er Graph", "Alt+Shift+Up", "Leave this body or function",
                           hasModel, [](Document& document) {
                               const std::vector<GraphId> trail = document.view.settings().trail;
                               document.view.enter(trail[std::max<std::size_t>(trail.size(), 2) - 2]);
                           }});
}

void addStyling(Shell& shell) {
    Commands& commands = shell.commands();
    Workspace& workspace = shell.workspace();
    const Section section = commands.section("&View", 2);
    commands.add(section,
                 styleSwitch(
                     workspace, {"left-right", "&Left to Right", "Ctrl+L", "Let the graph flow to the right"},
                     &Preferences::leftRight,
                     [](const ViewSettings& settings) { return settings.style.flow == Flow::LeftRight; },
                     [](ViewSettings& settings, bool isOn) {
                         settings.style.flow = isOn ? Flow::LeftRight : Flow::TopDown;
                     }));
    const Section details = commands.addSubmenu(section, "&Details", "details");
    const auto addDetail = [&](const Command& command, bool Preferences::* flag, bool Style::* detail) {
        commands.add(details,
                     styleSwitch(
                         workspace, command, flag,
                         [detail](const ViewSettings& settings) { return settings.style.*detail; },
                         [detail](ViewSettings& settings, bool isOn) { settings.style.*detail = isOn; }));
    };
    addDetail({"names", "&Names", "Ctrl+G, N", "Write each node's name under its type"},
              &Preferences::showsNames, &Style::showsNames);
    addDetail({"shapes", "&Shapes", "Ctrl+G, S", "Write each value's shape on its wire"},
              &Preferences::showsShapes, &Style::showsShapes);
    addDetail({"attributes", "&Attributes", "Ctrl+G, A", "List each node's attributes"},
              &Preferences::showsAttributes, &Style::showsAttributes);
    addDetail({"weights", "&Weights", "Ctrl+G, W", "List the constants that each node reads"},
              &Preferences::showsWeights, &Style::showsWeights);

    const auto addPreference = [&](Command command, bool Preferences::* flag) {
        command.isChecked = [&workspace, flag](Document&) { return workspace.preferences().*flag; };
        command.run = [&workspace, flag](Document&) {
            workspace.changePreferences(
                [&](Preferences& preferences) { preferences.*flag = !(preferences.*flag); });
        };
        commands.add(section, std::move(command));
    };
    addPreference({"show-minimap", "Minima&p", "Ctrl+G, M", "Show the whole graph in a corner"},
                  &Preferences::showsMinimap);
    addPreference({"wheel", "&Wheel Zooms", "Ctrl+G, Z",
                   "Zoom with the wheel and scroll with Shift, instead of zooming with Ctrl"},
                  &Preferences::wheelZooms);
}

void addGoing(Commands& commands) {
    const Section section = commands.addSubmenu(commands.section("&Inspect", 2), "&Go");
    const auto addStep = [&](const char* id, const char* text, const char* keys, const char* help,
                             EdgeStep step) {
        commands.add(section, {id, text, keys, help, hasPicture, [step](Document& document) {
                                   canvasOf(document).setFocus();
                                   canvasOf(document).step(step);
                               }});
    };
    addStep("go-down", "To a &Consumer", "Alt+Down", "Follow an edge out of the selected node",
            EdgeStep::Downstream);
    addStep("go-up", "To a &Producer", "Alt+Up", "Follow an edge into the selected node", EdgeStep::Upstream);
    addStep("go-next", "To the &Next Branch", "Alt+End", "Take the next edge instead of the last one taken",
            EdgeStep::NextBranch);
    addStep("go-previous", "To the P&revious Branch", "Alt+Home",
            "Take the previous edge instead of the last one taken", EdgeStep::PreviousBranch);
    commands.add(section, {"go-home", "To the &Inputs", "Ctrl+9", "Show where the graph begins", hasPicture,
                           [](Document& document) { document.navigator.goHome(); }});
}

std::vector<Command> waysFromSelection(Document& document) {
    const Model& model = *document.revisions.model();
    const Outline& outline = document.revisions.current()->outline;
    const Item item = document.selection.currentItem();
    std::vector<Command> commands;
    GroupId group = std::holds_alternative<GroupId>(item) ? std::get<GroupId>(item) : GroupId();
    if (const NodeId node = selectedNode(document)) {
        group = outline.groupOf[node.index];
        commands.push_back({.text = "Focus on Its Neighbourhood",
                            .help = "Show just the nodes near this one",
                            .run = [node](Document& in) {
                                in.view.change([&](ViewSettings& settings) { settings.focus = node; });
                            }});
        for (const GraphId graph : model.graphsBelow(node))
            commands.push_back({.text = "Go into " + inCommand(model[graph].name),
                                .help = "Show the nodes inside",
                                .run = [graph](Document& in) { in.view.enter(graph); }});
    } else if (const auto* value = std::get_if<ValueId>(&item); value != nullptr && model[*value].producer) {
        commands.push_back(
            {.text = "Go to Its Producer",
             .help = "Show the node that yields this value",
             .run = [producer = model[*value].producer](Document& in) { in.view.reveal({producer}); }});
    }
    for (; group && outline[group].parent && !document.view.view().only; group = outline[group].parent) {
        const bool isClosed = document.view.settings().folding[group] == Fold::Closed;
        commands.push_back({.text = (isClosed ? "Open " : "Fold ") + inCommand(outline[group].name),
                            .help = "Show this group as one box, or open it",
                            .run = [group](Document& in) { canvasOf(in).toggle(group); }});
    }
    return commands;
}

} // namespace

void addViewCommands(Shell& shell) {
    Commands& commands = shell.commands();
    addZooming(commands);
    addFiltering(shell);
    addFolding(commands);
    addStyling(shell);
    addGoing(commands);

    for (const char* id : {"zoom-out", "zoom-in", "fit", "left-right"})
        commands.addButton(2, id);
    commands.addButton(3, "only-matches", "Only Matches");
    commands.addButton(3, "hide-shapes", "Hide Shape Arithmetic");
    commands.addButton(3, "fold", "Groups");
    commands.addToContext(Context::Selection, 3, waysFromSelection);
    commands.addToContext(Context::EmptyCanvas, 0, {"fit", "actual-size", "go-home"});
    commands.addToContext(Context::EmptyCanvas, 1,
                          {"only-matches", "hide-shapes", "left-right", "fold", "details"});
    commands.addToContext(Context::Results, 1, {"only-matches", "open-matches"});
}

} // namespace opscope
