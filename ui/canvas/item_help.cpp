#include "ui/canvas/item_help.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace opscope {
namespace {

/// In a menu, an ampersand would mark a shortcut.
QString inMenu(std::string_view name) {
    constexpr qsizetype longest = 48;
    const QString text = shown(name);
    return withoutMnemonic(text.size() > longest ? "…" + text.right(longest) : text);
}

QAction* addEntry(QMenu& menu, const QString& text, const QString& help, const std::function<void()>& run) {
    QAction* action = menu.addAction(text, run);
    action->setToolTip(help);
    action->setStatusTip(help);
    menu.setToolTipsVisible(true);
    return action;
}

void addCopyName(QMenu& menu, const std::string& name) {
    menu.addSeparator();
    addEntry(menu, "Copy Name", "Put the full name on the clipboard", [text = toQt(validUtf8(name))] {
        QGuiApplication::clipboard()->setText(text);
    })->setEnabled(!name.empty());
}

void addNodeEntries(QMenu& menu, Session& session, const Node& node) {
    const Model& model = *session.model.revision()->model;
    const NodeId id = node.id;
    addEntry(menu, "Why Not This One?", "Say what keeps this node from matching", [&session, id] {
        session.misses.askAbout(id);
    })->setEnabled(session.match.isCurrent());
    addEntry(menu, "Step Through from Here", "Watch the search from this node alone", [&session, id] {
        session.trace.open(id);
    })->setEnabled(session.match.isCurrent());
    addEntry(menu, "What Does This Depend On?", "Find all that lies upstream",
             [&session, id] { session.query.searchFrom(id, SearchKind::Linked); });
    addEntry(menu, "What Does This Feed?", "Find all that lies downstream",
             [&session, id] { session.query.searchFrom(id, SearchKind::Users); });
    menu.addSeparator();
    for (const bool wholeType : {true, false}) {
        const QString what = wholeType ? "Any " + inMenu(node.type()) : "This Node";
        for (const auto& [clause, text] : {std::pair(Clause::Start, "Start at "),
                                           {Clause::Relay, "Relay through "},
                                           {Clause::End, "End at "}})
            addEntry(menu, text + what, "Add this to the walk",
                     [&session, id, use = clause, wholeType] { session.query.use(id, use, wholeType); });
        menu.addSeparator();
    }
    addEntry(menu, "Focus on Its Neighbourhood", "Show just the nodes near this one",
             [&session, id] { session.view.change([&](ViewSettings& settings) { settings.focus = id; }); });
    for (const GraphId graph : model.graphsBelow(id))
        addEntry(menu, "Go into " + inMenu(model[graph].name), "Show the nodes inside",
                 [&session, graph] { session.view.enter(graph); });
}

} // namespace

QString toolTipOf(const Scene& scene, const Hit& hit) {
    const Model& model = scene.model();
    QStringList lines;
    if (const auto* node = std::get_if<NodeId>(&hit.item)) {
        lines << shown(model[*node].type()) << toQt(nodeLabel(model, *node));
    } else if (const auto* value = std::get_if<ValueId>(&hit.item)) {
        lines << shown(model[*value].name) << toQt(typeText(model[*value].type));
        if (hit.part == Hit::Part::Stub) {
            const Geometry::Stub& stub = scene.geometry().stubs[hit.index];
            lines << (stub.isAtSource ? "Goes on to " + toQt(counted(stub.linkCount, "place")) +
                                            ". Double-click to go to the first."
                                      : "Double-click to go to where it comes from.");
        }
    } else if (hit.part != Hit::Part::Frame) {
        lines << shown(scene.composition().revision->outline.pathOf(std::get<GroupId>(hit.item)))
              << (hit.part == Hit::Part::Box ? "Double-click to open." : "Double-click to close.");
    }
    lines.removeAll("");
    return lines.isEmpty() ? QString() : plainToolTip(lines.join('\n'));
}

void fillItemMenu(QMenu& menu, Session& session, const Item& item, const std::vector<NodeId>& selected,
                  const std::function<void(GroupId)>& toggle) {
    const Model& model = *session.model.revision()->model;
    const Outline& outline = session.model.revision()->outline;
    const auto addFolds = [&](GroupId group) {
        for (; outline[group].parent && !session.view.view().only; group = outline[group].parent) {
            const bool isClosed = session.view.settings().folding[group] == Fold::Closed;
            addEntry(menu, (isClosed ? "Open " : "Fold ") + inMenu(outline[group].name),
                     "Show this group as one box, or open it", [toggle, group] { toggle(group); });
        }
    };
    if (!selected.empty())
        addEntry(menu,
                 selected.size() == 1 ? "Find Similar"
                                      : "Find Similar to These " + toQt(counted(selected.size(), "Node")),
                 "Find the structure of the selected nodes everywhere",
                 [&session, selected] { session.similar.find(selected); });
    if (const auto* node = std::get_if<NodeId>(&item)) {
        addNodeEntries(menu, session, model[*node]);
        addFolds(outline.groupOf[node->index]);
        addCopyName(menu, model[*node].name);
    } else if (const auto* group = std::get_if<GroupId>(&item)) {
        addFolds(*group);
        addCopyName(menu, outline.pathOf(*group));
    } else if (const auto* value = std::get_if<ValueId>(&item)) {
        if (const NodeId producer = model[*value].producer)
            addEntry(menu, "Go to Its Producer", "Show the node that yields this value",
                     [&session, producer] { session.view.reveal({producer}); });
        addCopyName(menu, model[*value].name);
    }
}

} // namespace opscope
