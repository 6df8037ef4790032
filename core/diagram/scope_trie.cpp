#include "core/diagram/scope_trie.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace opscope {
namespace {

/// Scopes below this depth join their ancestor there.
constexpr std::uint32_t deepestScope = 32;
constexpr std::size_t fewestSharers = 3;

} // namespace

bool areNumberedAlike(std::string_view one, std::string_view other) {
    const auto withoutDigits = [](std::string_view name) {
        return name | std::views::filter([](char letter) { return letter < '0' || letter > '9'; });
    };
    return std::ranges::equal(withoutDigits(one), withoutDigits(other));
}

ScopeTrie::ScopeTrie(const Model& model)
    : entries(model.graphs.size()), entryOf(model.nodes.size()), model_(model) {
    for (const Graph& graph : model.graphs) {
        byScope_ = {{"", graph.id.index}};
        for (const NodeId id : graph.nodes)
            entryOf[id.index] = entryFor(model[id].scope);
        adoptUnscoped(graph);
        hoistShared(graph);
    }
    countOperators();
    // A constant is drawn in its consumer, so it is listed there too.
    for (const Node& node : model.nodes) {
        if (node.op->isConstant && !model.consumers[node.id.index].empty())
            entryOf[node.id.index] = entryOf[model.consumers[node.id.index].front().index];
    }
}

std::uint32_t ScopeTrie::entryFor(std::string_view scope) {
    if (const auto known = byScope_.find(scope); known != byScope_.end())
        return known->second;
    std::uint32_t entry = byScope_.at("");
    for (std::size_t begin = 0; begin < scope.size() && entries[entry].depth < deepestScope;) {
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

std::uint32_t ScopeTrie::commonAncestor(std::uint32_t a, std::uint32_t b) const {
    if (a == noIndex || b == noIndex)
        return std::min(a, b);
    while (a != b) {
        std::uint32_t& deeper = entries[a].depth >= entries[b].depth ? a : b;
        deeper = entries[deeper].parent;
    }
    return a;
}

std::uint32_t ScopeTrie::childToward(std::uint32_t ancestor, std::uint32_t entry) const {
    while (entries[entry].depth > entries[ancestor].depth + 1)
        entry = entries[entry].parent;
    return entry;
}

/// Exporters and optimizers add nodes such as "Identity_12". Each joins the scope that its neighbours share.
void ScopeTrie::adoptUnscoped(const Graph& graph) {
    const auto isUnscoped = [&](NodeId id) {
        return model_[id].scope.empty() && !model_[id].name.starts_with('/');
    };
    // By position: what the nearest scoped nodes upstream share.
    std::vector<std::uint32_t> upstream(graph.nodes.size(), noIndex);
    for (const NodeId id : graph.sorted) {
        std::uint32_t& shared = upstream[model_[id].position];
        if (!isUnscoped(id)) {
            shared = model_[id].op->isConstant ? noIndex : entryOf[id.index];
            continue;
        }
        for (const NodeId producer : model_.producers[id.index])
            shared = commonAncestor(shared, upstream[model_[producer].position]);
    }
    for (const NodeId id : std::views::reverse(graph.sorted)) {
        if (!isUnscoped(id) || model_.consumers[id.index].empty())
            continue;
        std::uint32_t shared = upstream[model_[id].position];
        for (const NodeId consumer : model_.consumers[id.index])
            shared = commonAncestor(shared, entryOf[consumer.index]);
        entryOf[id.index] = shared;
    }
}

/// Where all layers compute the same from outer values, an exporter keeps one copy, under the first layer's
/// name. Left there, it would make the first layer differ from its twins, so it moves to an outer scope.
void ScopeTrie::hoistShared(const Graph& graph) {
    for (const NodeId id : graph.sorted) {
        const std::span<const NodeId> consumers = model_.consumers[id.index];
        if (consumers.size() < 2)
            continue;
        std::uint32_t around = entryOf[id.index];
        for (const NodeId consumer : consumers)
            around = commonAncestor(around, entryOf[consumer.index]);
        std::set<std::uint32_t> sharers;
        for (const NodeId consumer : consumers)
            sharers.insert(childToward(around, entryOf[consumer.index]));
        const std::uint32_t home = childToward(around, entryOf[id.index]);
        const auto isAtHome = [&](NodeId other) {
            return !model_[other].op->isConstant && childToward(around, entryOf[other.index]) == home;
        };
        const auto isLikeHome = [&](std::uint32_t sharer) {
            return sharer != around && areNumberedAlike(entries[sharer].name, entries[home].name);
        };
        const bool isShared = sharers.size() >= fewestSharers ||
                              (sharers.size() == 2 && std::ranges::all_of(sharers, isLikeHome));
        if (isShared && sharers.contains(home) && std::ranges::none_of(model_.producers[id.index], isAtHome))
            entryOf[id.index] = around;
    }
}

void ScopeTrie::countOperators() {
    for (const Node& node : model_.nodes)
        entries[entryOf[node.id.index]].operatorCount += node.op->isConstant ? 0 : 1;
    for (const Entry& entry : std::views::reverse(entries)) {
        if (entry.parent != noIndex)
            entries[entry.parent].operatorCount += entry.operatorCount;
    }
}

} // namespace opscope
