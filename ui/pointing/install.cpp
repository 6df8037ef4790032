#include "core/base/limits.h"
#include "ui/pointing/between_session.h"
#include "ui/pointing/mark_session.h"
#include "ui/query/pattern_panel.h"
#include "ui/results/results_panel.h"
#include "ui/shell/shell.h"

#include <set>

namespace opscope {
namespace {

/// A match or a path of the answer as a place that can be marked.
Mark wholePlace(const Answer& answer, const std::vector<NodeId>& nodes) {
    if (answer.matches() == nullptr || answer.kind() == QueryKind::Graph)
        return {nodes, true};
    const std::vector<Match>& matches = answer.matches()->list;
    const auto match = std::ranges::find(matches, nodes, &Match::nodes);
    return {{match == matches.end() ? nodes.back() : match->root}, true};
}

/// The matches or paths that are selected in Results, or else the current one. None if other nodes than
/// theirs are selected.
std::vector<Mark> wholePlacesAt(const Document& document, const std::vector<NodeId>& selected) {
    if (!document.match.isCurrent())
        return {};
    std::vector<std::vector<NodeId>> lists = document.part<ResultsPanel>().selectedNodeLists();
    if (const std::optional<Pick>& pick = document.match.pick(); pick && lists.empty())
        lists.push_back(pick->nodes);
    std::set<NodeId> theirs;
    std::vector<Mark> places;
    for (const std::vector<NodeId>& nodes : lists) {
        theirs.insert(nodes.begin(), nodes.end());
        places.push_back(nodes.size() == 1 ? Mark{nodes} : wholePlace(*document.match.answer(), nodes));
    }
    return selected.empty() || std::ranges::equal(theirs, selected) ? places : std::vector<Mark>();
}

std::vector<Mark> placesPointedAt(const Document& document) {
    std::vector<NodeId> nodes = document.selection.selectedNodes();
    if (std::vector<Mark> whole = wholePlacesAt(document, nodes); !whole.empty())
        return whole;
    // A Constant comes along with what is selected around it, and is part of no match.
    const Model& model = *document.revisions.model();
    if (!std::ranges::all_of(nodes, [&](NodeId node) { return model[node].op->isConstant; }))
        std::erase_if(nodes, [&](NodeId node) { return model[node].op->isConstant; });
    std::vector<Mark> places;
    std::ranges::transform(nodes, std::back_inserter(places), [](NodeId node) { return Mark{{node}}; });
    return places;
}

void showChoices(Shell& shell, Document& document) {
    shell.docks().bringUp("patternDock");
    document.part<PatternPanel>().bringStripsIntoView();
}

Command markingCommand(Shell& shell, bool isWanted) {
    const auto mark = [&shell, isWanted](Document& document) {
        std::vector<Mark> places = placesPointedAt(document);
        if (places.size() + document.part<MarkSession>().marks().size() > limits::marks) {
            emit document.notices.failed(
                toQt("At most " + counted(limits::marks, "place") + " can be marked."));
            return;
        }
        for (Mark& place : places)
            place.isWanted = isWanted;
        document.part<MarkSession>().toggle(places);
        showChoices(shell, document);
    };
    const auto pointsAtSomething = [](Document& document) {
        return document.selection.hasNodes() || document.match.pick();
    };
    if (isWanted)
        return {"mark-wanted",     "Mark as &Wanted",
                "Ctrl+Alt+W",      "Propose changes to the query that find this",
                pointsAtSomething, mark};
    return {"mark-unwanted",   "Mark as &Unwanted",
            "Ctrl+Alt+U",      "Propose changes to the query that leave this out",
            pointsAtSomething, mark};
}

std::vector<NodeId> singlySelectedNodes(const Document& document) {
    std::vector<NodeId> nodes;
    for (const Item& item : document.selection.selectedItems()) {
        if (!std::holds_alternative<NodeId>(item))
            return {};
        nodes.push_back(std::get<NodeId>(item));
    }
    return nodes;
}

} // namespace

void installPointing(Shell& shell) {
    shell.forEachDocument([&shell](Document& document) {
        auto& between = document.add(new BetweenSession(document));
        auto& marks = document.add(new MarkSession(document));
        document.part<PatternPanel>().addStrip(between.makeStrip());
        document.part<PatternPanel>().addStrip(marks.makeStrip());
        QObject::connect(&between, &BetweenSession::answered, &shell,
                         [&shell, &document] { showChoices(shell, document); });
        QObject::connect(&marks, &MarkSession::changed, &document, &Document::changed);
    });

    Commands& commands = shell.commands();
    const Section section = commands.section("&Pattern", 1);
    commands.add(section, {"paths-between", "Paths &Between These", "Ctrl+Alt+B",
                           "Find the paths between the two selected nodes, and others like them",
                           [](Document& document) { return singlySelectedNodes(document).size() == 2; },
                           [](Document& document) {
                               const std::vector<NodeId> nodes = singlySelectedNodes(document);
                               document.part<BetweenSession>().ask(nodes.front(), nodes.back());
                           }});
    commands.add(section, markingCommand(shell, true));
    commands.add(section, markingCommand(shell, false));
    commands.add(section, {"clear-marks", "Clear Mar&ks", "Ctrl+Alt+K",
                           "Take away all marks of wanted and unwanted places",
                           [](Document& document) { return !document.part<MarkSession>().marks().empty(); },
                           [](Document& document) { document.part<MarkSession>().clear(); }});
    commands.addToContext(Context::Selection, 0, {"paths-between", "mark-wanted", "mark-unwanted"});
    commands.addToContext(Context::Results, 1, {"mark-wanted", "mark-unwanted"});
}

} // namespace opscope
