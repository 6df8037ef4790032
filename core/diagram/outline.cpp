#include "core/diagram/outline.h"

#include "core/diagram/scope_trie.h"

#include <algorithm>
#include <ranges>

namespace opscope {
namespace {

std::vector<GroupId> withDescendants(const Outline& outline, std::vector<GroupId> groups) {
    for (std::size_t next = 0; next < groups.size(); ++next)
        std::ranges::copy(outline[groups[next]].children, std::back_inserter(groups));
    return groups;
}

} // namespace

std::vector<NodeId> Outline::nodesIn(GroupId id) const {
    std::vector<NodeId> nodes;
    for (const GroupId inner : groupsIn(id))
        std::ranges::copy((*this)[inner].nodes, std::back_inserter(nodes));
    std::ranges::sort(nodes);
    return nodes;
}

std::vector<GroupId> Outline::groupsIn(GroupId id) const {
    return withDescendants(*this, {id});
}

std::vector<GroupId> Outline::downward() const {
    std::vector<GroupId> roots;
    while (roots.size() < groups.size() && !groups[roots.size()].parent)
        roots.emplace_back(roots.size());
    return withDescendants(*this, std::move(roots));
}

bool Outline::wrapsGraph(GroupId id) const {
    const Group& group = (*this)[id];
    return group.kind == Group::Kind::Module &&
           group.operatorCount >= 0.9 * (*this)[rootOf(group.graph)].operatorCount;
}

std::string Outline::pathOf(GroupId id) const {
    std::string path = (*this)[id].name;
    for (GroupId outer = (*this)[id].parent; outer && (*this)[outer].parent; outer = (*this)[outer].parent) {
        const Group::Kind kind = (*this)[outer].kind;
        if (kind == Group::Kind::Module ||
            (kind == Group::Kind::Repeat && (*this)[id].kind != Group::Kind::Module))
            path = (*this)[outer].name + '/' + path;
    }
    return path;
}

GroupId Outline::commonGroup(GroupId one, GroupId other) const {
    if (!one || !other)
        return std::min(one, other);
    while (one != other && one && other) {
        GroupId& deeper = (*this)[one].depth >= (*this)[other].depth ? one : other;
        deeper = (*this)[deeper].parent;
    }
    return std::max(one, other);
}

GroupId Outline::homeOf(std::span<const NodeId> nodes) const {
    const bool hasData = std::ranges::any_of(nodes, [&](NodeId id) { return traits.isData(id); });
    GroupId home;
    for (const NodeId id : nodes) {
        if (!hasData || traits.isData(id))
            home = commonGroup(home, groupOf[id.index]);
    }
    return home;
}

GroupId Outline::childToward(GroupId outer, GroupId inner) const {
    while ((*this)[inner].depth > (*this)[outer].depth + 1)
        inner = (*this)[inner].parent;
    return inner;
}

GroupId Outline::add(GroupId parent, Group group) {
    group.id = group.firstTwin = GroupId(groups.size());
    group.parent = parent;
    group.graph = (*this)[parent].graph;
    group.depth = (*this)[parent].depth + 1;
    return groups.emplace_back(std::move(group)).id;
}

void Outline::settle(const Model& model) {
    for (Group& group : groups) {
        group.children.clear();
        group.nodes.clear();
        group.operatorCount = group.dataCount = group.end = 0;
    }
    for (const Group& group : groups) {
        if (group.parent)
            groups[group.parent.index].children.push_back(group.id);
    }
    for (const Node& node : model.nodes) {
        Group& group = groups[groupOf[node.id.index].index];
        group.nodes.push_back(node.id);
        group.operatorCount += node.op->isConstant ? 0 : 1;
        if (traits.isData(node.id)) {
            ++group.dataCount;
            group.end = std::max(group.end, traits.order[node.id.index]);
        }
    }
    const std::vector<GroupId> order = downward();
    for (const GroupId id : std::span(order).subspan(model.graphs.size()))
        groups[id.index].depth = (*this)[(*this)[id].parent].depth + 1;
    for (const GroupId id : std::views::reverse(order)) {
        Group& group = groups[id.index];
        std::ranges::sort(group.children, {},
                          [&](GroupId child) { return std::pair((*this)[child].end, child); });
        for (const GroupId child : group.children) {
            group.operatorCount += (*this)[child].operatorCount;
            group.dataCount += (*this)[child].dataCount;
            group.end = std::max(group.end, (*this)[child].end);
        }
    }
}

Outline moduleOutline(const Model& model) {
    const ScopeTrie trie(model);
    Outline outline{.traits = NodeTraits(model)};
    std::vector<GroupId> groupOfEntry;
    for (const ScopeTrie::Entry& entry : trie.entries) {
        if (entry.parent == noIndex) {
            const GroupId id(outline.groups.size());
            outline.groups.push_back({.id = id,
                                      .graph = GraphId(id.index),
                                      .operatorCount = entry.operatorCount,
                                      .firstTwin = id});
            groupOfEntry.push_back(id);
            continue;
        }
        Group& parent = outline.groups[groupOfEntry[entry.parent].index];
        const bool isAllOfParent = parent.parent && entry.operatorCount == parent.operatorCount;
        if (isAllOfParent)
            parent.name.append("/").append(entry.name);
        groupOfEntry.push_back(isAllOfParent || entry.operatorCount < 2
                                   ? parent.id
                                   : outline.add(parent.id, {.name = std::string(entry.name),
                                                             .operatorCount = entry.operatorCount}));
    }
    for (const Node& node : model.nodes)
        outline.groupOf.push_back(groupOfEntry[trie.entryOf[node.id.index]]);
    outline.settle(model);
    return outline;
}

} // namespace opscope
