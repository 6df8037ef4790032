#include "core/diagram/outline.h"

#include "core/diagram/scope_trie.h"
#include "core/diagram/twins.h"
#include "core/graph/shape_arithmetic.h"

#include <algorithm>

namespace opscope {

std::vector<NodeId> Outline::nodesIn(GroupId id) const {
    std::vector<NodeId> nodes;
    for (std::vector<GroupId> open{id}; !open.empty();) {
        const Group& group = (*this)[open.back()];
        open.pop_back();
        nodes.insert(nodes.end(), group.nodes.begin(), group.nodes.end());
        open.insert(open.end(), group.children.begin(), group.children.end());
    }
    std::ranges::sort(nodes);
    return nodes;
}

bool Outline::wrapsGraph(GroupId id) const {
    return isNearlyAll((*this)[id].operatorCount, (*this)[rootOf((*this)[id].graph)].operatorCount);
}

std::string Outline::pathOf(GroupId id) const {
    const Group& group = (*this)[id];
    return group.depth <= 1 ? group.name : pathOf(group.parent) + '/' + group.name;
}

Outline outlineOf(const Model& model) {
    const ScopeTrie trie(model);
    Outline outline;
    std::vector<GroupId> groupOfEntry;
    for (const ScopeTrie::Entry& entry : trie.entries) {
        const GroupId id(outline.groups.size());
        if (entry.parent == noIndex) {
            outline.groups.push_back(
                {.id = id, .graph = GraphId(id.index), .operatorCount = entry.operatorCount});
            groupOfEntry.push_back(id);
            continue;
        }
        Group& parent = outline.groups[groupOfEntry[entry.parent].index];
        const bool isAllOfParent = parent.parent && entry.operatorCount == parent.operatorCount;
        if (isAllOfParent)
            parent.name.append("/").append(entry.name);
        if (isAllOfParent || entry.operatorCount < 2) {
            groupOfEntry.push_back(parent.id);
            continue;
        }
        parent.children.push_back(id);
        Group group{.id = id,
                    .parent = parent.id,
                    .graph = parent.graph,
                    .depth = parent.depth + 1,
                    .name = std::string(entry.name),
                    .operatorCount = entry.operatorCount};
        outline.groups.push_back(std::move(group));
        groupOfEntry.push_back(id);
    }
    for (const Node& node : model.nodes) {
        outline.groupOf.push_back(groupOfEntry[trie.entryOf[node.id.index]]);
        outline.groups[outline.groupOf.back().index].nodes.push_back(node.id);
    }
    outline.isShapeArithmetic = findShapeArithmetic(model);
    markTwins(model, outline);
    return outline;
}

} // namespace opscope
