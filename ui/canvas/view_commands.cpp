#include "ui/canvas/view_commands.h"

#include "ui/canvas/canvas.h"
#include "ui/canvas/fold_commands.h"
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
    commands.add(section,
                 styleSwitch(
                     shell.workspace(),
                     {"hide-qdq", "Hide &Quantize/Dequantize Pairs", "Ctrl+G, Q",
                      "Draw each QuantizeLinear with its DequantizeLinear as part of the wire", hasModel},
                     &Preferences::hidesQuantizers,
                     [](const ViewSettings& settings) { return settings.hidesQuantizers; },
                     [](ViewSettings& settings, bool isOn) { settings.hidesQuantizers = isOn; }));
}

void addLeaving(Commands& commands) {
    const Section section = commands.section("&View", 1);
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
    addPreference({"opens-on-overview", "Open Models on Their O&verview", "Ctrl+G, V",
                   "Begin with the overview if a model does not fit the screen"},
                  &Preferences::opensOnOverview);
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
    const Outline& outline = *document.view.outline();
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
        if (outline[group].kind == Group::Kind::Stretch && document.view.folding()[group] == Fold::Flat)
            continue;
        const bool isClosed = document.view.folding()[group] == Fold::Closed;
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
    addFoldCommands(commands);
    addLeaving(commands);
    addStyling(shell);
    addGoing(commands);

    for (const char* id : {"zoom-out", "zoom-in", "fit", "left-right"})
        commands.addButton(2, id);
    commands.addButton(3, "overview", "Overview");
    commands.addButton(3, "only-matches", "Only Matches");
    commands.addButton(3, "hide-shapes");
    commands.addButton(3, "fold", "Groups");
    commands.addToContext(Context::Selection, 3, waysFromSelection);
    commands.addToContext(Context::EmptyCanvas, 0, {"overview", "fit", "actual-size", "go-home"});
    commands.addToContext(Context::EmptyCanvas, 1,
                          {"only-matches", "hide-shapes", "left-right", "fold", "details"});
    commands.addToContext(Context::Results, 1, {"only-matches", "open-matches", "fold-matches"});
}

} // namespace opscope
