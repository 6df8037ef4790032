#include "core/layout/outline.h"

#include "core/layout/shape_arithmetic.h"
#include "core/layout/twins.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace opscope {
namespace {

/// Scopes below this depth join their ancestor there.
constexpr std::uint32_t deepestGroup = 32;

/// One group for each prefix of a scope, before those not worth a box are taken out.
class ScopeTrie {
public:
    struct Entry {
        std::uint32_t parent = noIndex;
        std::uint32_t depth = 0;
        std::string_view name;
        std::uint32_t operatorCount = 0;
    };

    explicit ScopeTrie(const Model& model) : entries(model.graphs.size()), entryOf(model.nodes.size()) {
        for (const Graph& graph : model.graphs) {
            byScope_ = {{"", graph.id.index}};
            for (const NodeId id : graph.nodes)
                entryOf[id.index] = entryFor(model[id].scope);
            adoptUnscoped(model, graph);
        }
        for (const Node& node : model.nodes)
            entries[entryOf[node.id.index]].operatorCount += node.op->isConstant ? 0 : 1;
        for (const Entry& entry : std::views::reverse(entries)) {
            if (entry.parent != noIndex)
                entries[entry.parent].operatorCount += entry.operatorCount;
        }
    }

    std::vector<Entry> entries;
    std::vector<std::uint32_t> entryOf;

private:
    std::uint32_t entryFor(std::string_view scope) {
        if (const auto known = byScope_.find(scope); known != byScope_.end())
            return known->second;
        std::uint32_t entry = byScope_.at("");
        for (std::size_t begin = 0; begin < scope.size() && entries[entry].depth < deepestGroup;) {
            const std::size_t end = std::min(scope.find('/', begin), scope.size());
            if (end > begin) {
                const auto [found, isNew] = byScope_.try_emplace(scope.substr(0, end), nextIndex(entries));
                if (isNew)
                    entries.push_back({entry, entries[entry].depth + 1, scope.substr(begin, end - begin)});
                entry = found->second;
            }
            begin = end + 1;
        }
        return entry;
    }

    std::uint32_t commonAncestor(std::uint32_t a, std::uint32_t b) const {
        while (a != b) {
            std::uint32_t& deeper = entries[a].depth >= entries[b].depth ? a : b;
            deeper = entries[deeper].parent;
        }
        return a;
    }

    /// Exporters and optimizers add nodes such as "Identity_12". Each joins the scope that its neighbours share.
    void adoptUnscoped(const Model& model, const Graph& graph) {
        const auto isUnscoped = [&](NodeId id) { return model[id].scope.empty() && !model[id].name.starts_with('/'); };
        for (const NodeId id : std::views::reverse(graph.sorted)) {
            if (!isUnscoped(id) || model.consumers[id.index].empty())
                continue;
            std::uint32_t shared = entryOf[model.consumers[id.index].front().index];
            for (const NodeId consumer : model.consumers[id.index])
                shared = commonAncestor(shared, entryOf[consumer.index]);
            for (const NodeId producer : model.producers[id.index]) {
                if (!model[producer].op->isConstant && (!isUnscoped(producer) || !model.producers[producer.index].empty()))
                    shared = commonAncestor(shared, entryOf[producer.index]);
            }
            entryOf[id.index] = shared;
        }
    }

    std::unordered_map<std::string_view, std::uint32_t> byScope_;
};

} // namespace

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
    return (*this)[id].operatorCount >= 0.9 * (*this)[rootOf((*this)[id].graph)].operatorCount;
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
            outline.groups.push_back({.id = id, .graph = GraphId(id.index), .operatorCount = entry.operatorCount});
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
        Group group{.id = id, .parent = parent.id, .graph = parent.graph, .depth = parent.depth + 1,
                    .name = std::string(entry.name), .operatorCount = entry.operatorCount};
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
