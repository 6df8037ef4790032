#include "core/graph/wiring.h"

#include <algorithm>
#include <queue>

namespace opscope {
namespace {

void findNeighbours(Model& model) {
    std::vector<std::pair<std::uint32_t, Use>> uses;
    std::vector<std::pair<std::uint32_t, NodeId>> producers;
    std::vector<std::pair<std::uint32_t, NodeId>> consumers;
    std::vector<NodeId> sources;
    for (const Node& node : model.nodes) {
        sources.clear();
        for (std::uint32_t slot = 0; slot < node.inputs.size(); ++slot) {
            const ValueId input = node.inputs[slot];
            if (!input)
                continue;
            uses.emplace_back(input.index, Use{node.id, slot});
            if (model[input].producer)
                sources.push_back(model[input].producer);
        }
        std::ranges::sort(sources);
        sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
        for (const NodeId source : sources) {
            producers.emplace_back(node.id.index, source);
            consumers.emplace_back(source.index, node.id);
        }
    }
    model.uses = {model.values.size(), uses};
    model.producers = {model.nodes.size(), producers};
    model.consumers = {model.nodes.size(), consumers};
}

/// Every node left waiting has a producer left waiting, so going back for long enough ends on a cycle.
NodeId nodeOnCycle(const Model& model, NodeId from, const std::vector<std::size_t>& waiting) {
    std::vector<bool> seen(model.nodes.size());
    while (!seen[from.index]) {
        seen[from.index] = true;
        from = *std::ranges::find_if(model.producers[from.index],
                                     [&](NodeId id) { return waiting[id.index] > 0; });
    }
    return from;
}

void sortNodes(Model& model, Graph& graph, std::vector<std::size_t>& waiting) {
    std::priority_queue<NodeId, std::vector<NodeId>, std::greater<>> ready;
    for (const NodeId id : graph.nodes) {
        waiting[id.index] = model.producers[id.index].size();
        if (waiting[id.index] == 0)
            ready.push(id);
    }
    graph.sorted.clear();
    while (!ready.empty()) {
        graph.sorted.push_back(ready.top());
        ready.pop();
        for (const NodeId consumer : model.consumers[graph.sorted.back().index]) {
            if (--waiting[consumer.index] == 0)
                ready.push(consumer);
        }
    }
    if (graph.sorted.size() == graph.nodes.size())
        return;
    std::ranges::copy_if(graph.nodes, std::back_inserter(graph.sorted),
                         [&](NodeId id) { return waiting[id.index] > 0; });
    const NodeId culprit = nodeOnCycle(model, graph.sorted.back(), waiting);
    model.warnings.push_back({ModelWarning::Kind::InvalidGraph,
                              "the graph has a cycle through " + model.mention(culprit), culprit});
}

} // namespace

void wireUp(Model& model) {
    findNeighbours(model);
    std::vector<std::size_t> waiting(model.nodes.size());
    for (Graph& graph : model.graphs)
        sortNodes(model, graph, waiting);
}

} // namespace opscope
