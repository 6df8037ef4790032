#include "ui/editing/item_edits.h"

#include "core/edit/aiming.h"
#include "core/edit/attributes.h"
#include "core/graph/nesting.h"
#include "ui/inspector/edit_page.h"
#include "ui/inspector/inspector_panel.h"

namespace opscope {
namespace {

Edit bypassing(const std::string& query) {
    return Bypass{query};
}

Edit inlining(const std::string& query) {
    return InlineCalls{query};
}

bool canEditMatches(const Document& document) {
    return document.editor.canEditMatches();
}

/// Shows the attributes of a matched node, with the choice to set them on all.
void editMatches(Shell& shell, Document& document) {
    const Model& model = *document.revisions.model();
    const std::vector<NodeId>& nodes = document.match.answer()->nodes();
    const auto hasAttributes = [&](NodeId id) { return !settableAttributes(model, id).empty(); };
    NodeId shownNode = selectedNode(document);
    if (std::ranges::count(nodes, shownNode) == 0 || !hasAttributes(shownNode)) {
        const auto first = std::ranges::find_if(nodes, hasAttributes);
        if (first == nodes.end()) {
            emit document.notices.warned("The matched nodes have no attributes that can be set.");
            return;
        }
        shownNode = *first;
    }
    document.selection.choose(shownNode);
    editInInspector(shell, document, "attribute");
    document.part<InspectorPanel>().editPage().setForAllMatches(true);
}

Command inInspector(Shell& shell, const QString& text, const char* field) {
    return {.text = text, .help = "Edit it in the Inspector", .run = [&shell, field](Document& document) {
                editInInspector(shell, document, field);
            }};
}

Command applying(const QString& text, const QString& help, const Edit& edit) {
    return {.text = text, .help = help, .run = [edit](Document& document) { document.editor.apply({edit}); }};
}

std::vector<Command> editsOfValue(Shell& shell, const Model& model, const Value& value) {
    std::vector<Command> edits{inInspector(shell, "Rename in the Model…", "name")};
    const bool isInMain = value.graph == mainGraphId;
    if (isInMain && value.isGraphInput)
        edits.push_back(inInspector(shell, "Fix or Free Its Sizes…", "type"));
    if (value.tensor)
        edits.push_back({.text = "Replace from a File…",
                         .help = "Replace the elements by those of a .npy file",
                         .run = [id = value.id](Document& document) { askForWeight(document, id); }});
    const bool isOnlyOutput = model.mainGraph().outputs == std::vector{value.id};
    if (isInMain && value.isGraphOutput && !isOnlyOutput)
        edits.push_back(applying("Remove from the Outputs", "What only it needs goes too",
                                 SetOutputs{{value.name}, SetOutputs::Way::Remove}));
    if (isInMain && !value.isGraphOutput && value.producer && !value.tensor)
        edits.push_back(applying("Add to the Outputs", "Make this value an output of the model too",
                                 SetOutputs{{value.name}, SetOutputs::Way::Add}));
    if (isInMain && !isOnlyOutput && value.producer && !value.tensor)
        edits.push_back(
            applying("Make It the Only Output", "What is no longer needed goes", SetOutputs{{value.name}}));
    return edits;
}

std::vector<Command> editsOfNode(Shell& shell, const Document& document, const Node& node) {
    const Model& model = *document.revisions.model();
    const bool isAmongMatches = canEditMatches(document) && document.match.answer()->count() > 1 &&
                                std::ranges::count(document.match.answer()->nodes(), node.id) > 0;
    const bool hasAttributes = !settableAttributes(model, node.id).empty();
    std::vector<Command> edits{
        inInspector(shell, hasAttributes ? "Edit Name and Attributes…" : "Rename in the Model…", "name")};
    const auto add = [&](const char* id) { edits.push_back({id, shell.commands().action(id).text()}); };
    if (hasAttributes && isAmongMatches)
        add("set-on-matches");
    if (node.ownInputCount > 0)
        add("bypass");
    if (node.ownInputCount > 0 && isAmongMatches)
        add("bypass-matches");
    if (isInlinable(model, node.id))
        edits.push_back({.text = "Inline This Call",
                         .help = "Put the function's body in its place",
                         .run = [id = node.id](Document& in) { in.editor.applyTo({id}, inlining); }});
    if (isInlinable(model, node.id) && isAmongMatches)
        edits.push_back({.text = "Inline All Matches",
                         .help = "Put the functions' bodies in their places",
                         .run = [](Document& in) { in.editor.applyToMatches(inlining); }});
    const ValueId result =
        node.graph == mainGraphId && !node.outputs.empty() ? node.outputs.front() : ValueId();
    if (result && !model[result].isGraphOutput)
        edits.push_back(applying("Add Its Result to the Outputs", "Make it an output of the model too",
                                 SetOutputs{{model[result].name}, SetOutputs::Way::Add}));
    return edits;
}

} // namespace

void editInInspector(Shell& shell, Document& document, const QString& field) {
    auto& inspector = document.part<InspectorPanel>();
    shell.docks().bringUp("inspectorDock");
    if (!inspector.has(InspectorPanel::Page::Edit))
        document.selection.choose({});
    // The Inspector hears of the selection only once the event is over.
    QMetaObject::invokeMethod(
        &inspector,
        [&inspector, field] {
            if (inspector.has(InspectorPanel::Page::Edit))
                inspector.editPage().focusOn(field);
        },
        Qt::QueuedConnection);
}

void addItemEdits(Shell& shell, Section section) {
    Commands& commands = shell.commands();
    commands.add(section, {"edit-item", "Edit in the &Inspector", "Ctrl+F2",
                           "Change the names, attributes and sizes of the selection or the model", hasModel,
                           [&shell](Document& document) { editInInspector(shell, document, {}); }});
    commands.add(
        section,
        {"bypass", "&Bypass", "Ctrl+Alt+M, B",
         "Take the selected nodes out, and join their readers to their first inputs",
         [](Document& document) { return hasModel(document) && document.selection.hasNodes(); },
         [](Document& document) { document.editor.applyTo(document.selection.selectedNodes(), bypassing); }});
    commands.add(section,
                 {"bypass-matches", "Bypass All &Matches", "Ctrl+Alt+M, M",
                  "Take the matched nodes out, and join their readers to their first inputs", canEditMatches,
                  [](Document& document) { document.editor.applyToMatches(bypassing); }});
    commands.add(section, {"set-on-matches", "Set an &Attribute on All Matches…", "Ctrl+Alt+M, A",
                           "Set it in the Inspector", canEditMatches,
                           [&shell](Document& document) { editMatches(shell, document); }});
    commands.addToContext(Context::Results, 3, {"bypass-matches", "set-on-matches"});
    commands.addToContext(Context::Selection, 5, [&shell](Document& document) {
        const Model& model = *document.revisions.model();
        const Item item = document.selection.currentItem();
        if (const auto* value = std::get_if<ValueId>(&item))
            return editsOfValue(shell, model, model[definitionOf(model, *value)]);
        return selectedNode(document) ? editsOfNode(shell, document, model[selectedNode(document)])
                                      : std::vector<Command>();
    });
}

} // namespace opscope
