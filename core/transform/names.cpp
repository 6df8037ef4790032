#include "core/transform/names.h"

#include "core/base/phrases.h"

#include <fmt/format.h>

namespace opscope {
namespace {

/// Adds the bodies that it meets to `pending`.
void makeUniqueIn(GraphId graph, Blueprint& blueprint, std::vector<GraphId>& pending,
                  std::set<std::string>& repeated) {
    const Model& model = *blueprint.source;
    FreshNames names;
    std::vector<NodeId> clones;
    std::vector<NewNode*> made;
    if (const auto plan = blueprint.plans.find(graph); plan == blueprint.plans.end()) {
        clones = model[graph].sorted;
    } else {
        for (auto& step : plan->second.steps) {
            if (const auto* id = std::get_if<NodeId>(&step))
                clones.push_back(*id);
            else if (auto* node = std::get_if<NewNode>(&step))
                made.push_back(node);
        }
    }
    for (const NodeId id : clones)
        pending.insert(pending.end(), model[id].bodies.begin(), model[id].bodies.end());
    const auto nameOf = [&](NodeId id) -> const std::string& {
        const auto renamed = blueprint.nodeNames.find(id);
        return renamed == blueprint.nodeNames.end() ? model[id].name : renamed->second;
    };
    std::erase_if(clones, [&](NodeId id) { return nameOf(id).empty(); });
    // Mostly all is well, which can be told without copying a name.
    std::vector<std::size_t> hashes;
    for (const NodeId id : clones)
        hashes.push_back(std::hash<std::string>()(nameOf(id)));
    std::ranges::sort(hashes);
    if (made.empty() && std::ranges::adjacent_find(hashes) == hashes.end())
        return;
    std::erase_if(clones, [&](NodeId id) { return names.reserve(nameOf(id)); });
    for (const NodeId id : clones) {
        repeated.insert(nameOf(id));
        blueprint.nodeNames[id] = names.take(nameOf(id));
    }
    for (NewNode* node : made) {
        if (!node->name.empty())
            node->name = names.take(node->name);
    }
}

} // namespace

std::vector<std::string> makeNodeNamesUnique(Blueprint& blueprint) {
    std::vector<GraphId> pending{mainGraphId};
    if (blueprint.boundary) {
        pending.insert(pending.end(), blueprint.boundary->functions.begin(),
                       blueprint.boundary->functions.end());
    } else {
        for (const Graph& graph : blueprint.source->graphs) {
            if (graph.isFunction && !blueprint.droppedFunctions.contains(graph.id))
                pending.push_back(graph.id);
        }
    }
    std::set<std::string> repeated;
    while (!pending.empty()) {
        const GraphId graph = pending.back();
        pending.pop_back();
        makeUniqueIn(graph, blueprint, pending, repeated);
    }
    return {repeated.begin(), repeated.end()};
}

std::string repeatedNamesNotice(const std::vector<std::string>& names) {
    return fmt::format("duplicate node names are renamed to be unique, with a number at the end: {}",
                       quotedList(names));
}

} // namespace opscope
