#include "core/analysis/item_costs.h"

#include "core/graph/nesting.h"

#include <algorithm>

namespace opscope {
namespace {

/// Calls `visit` with the node of a run, and then with each call or owner of a body above it.
template <typename Visit>
void climbFrom(const Costs& costs, std::uint32_t run, const Visit& visit) {
    for (; run != noIndex; run = costs.runs[run].parent)
        visit(costs.runs[run].node);
}

/// The runs whose bodies or function were not followed, as in a function that calls itself.
std::vector<std::uint32_t> unfollowedRuns(const Costs& costs) {
    const Model& model = *costs.model;
    const auto hasNodes = [&](GraphId graph) { return !model[graph].nodes.empty(); };
    std::vector<std::uint32_t> unfollowed;
    for (std::uint32_t run = 0; run < costs.runs.size(); ++run) {
        const bool isFollowed = run + 1 < costs.runs.size() && costs.runs[run + 1].parent == run;
        if (!isFollowed && std::ranges::any_of(model.graphsBelow(costs.runs[run].node), hasNodes))
            unfollowed.push_back(run);
    }
    return unfollowed;
}

void addNodeCosts(const Costs& costs, ItemCosts& items) {
    const Model& model = *costs.model;
    items.parameters.resize(model.nodes.size());
    items.multiplyAdds.resize(model.nodes.size());
    for (const Costs::Run& run : costs.runs)
        items.parameters[run.node.index] = items.multiplyAdds[run.node.index] = 0;

    std::vector<std::pair<NodeId, ValueId>> reads;
    for (std::uint32_t run = 0; run < costs.runs.size(); ++run) {
        climbFrom(costs, run, [&](NodeId node) {
            Size& sum = items.multiplyAdds[node.index];
            sum = costs.runs[run].gap == Gap::None ? sum + costs.runs[run].multiplyAdds : Size();
            for (const ValueId weight : costs.weights[run])
                reads.emplace_back(node, weight);
        });
    }
    std::ranges::sort(reads);
    reads.erase(std::unique(reads.begin(), reads.end()), reads.end());
    for (const auto& [node, weight] : reads)
        items.parameters[node.index] = items.parameters[node.index] + costs.parameters[weight.index];
}

} // namespace

ItemCosts itemCostsOf(const Costs& costs) {
    const Model& model = *costs.model;
    ItemCosts items;
    addNodeCosts(costs, items);

    const auto forget = [&](NodeId node) {
        items.parameters[node.index] = items.multiplyAdds[node.index] = {};
    };
    std::vector<NodeId> unfollowedNodes;
    for (const std::uint32_t run : unfollowedRuns(costs)) {
        climbFrom(costs, run, forget);
        unfollowedNodes.push_back(costs.runs[run].node);
    }
    for (const GraphId graph : allGraphsBelow(model, unfollowedNodes))
        std::ranges::for_each(model[graph].nodes, forget);
    return items;
}

} // namespace opscope
