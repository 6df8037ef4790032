#include "core/analysis/item_costs.h"

#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/measure/totals.h"

#include <algorithm>
#include <limits>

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
            std::optional<double>& sum = items.multiplyAdds[node.index];
            if (sum && costs.runs[run].gap == Gap::None)
                *sum += costs.runs[run].multiplyAdds;
            else
                sum.reset();
            for (const ValueId weight : costs.weights[run])
                reads.emplace_back(node, weight);
        });
    }
    std::ranges::sort(reads);
    reads.erase(std::unique(reads.begin(), reads.end()), reads.end());
    for (const auto& [node, weight] : reads)
        *items.parameters[node.index] += parametersOf(model, model[weight]);
}

/// By graph index: whether its values may have other types than those that the costs saw. The costs keep the
/// types of a function's last call, and of a loop's first iteration.
std::vector<bool> graphsThatVary(const Costs& costs, const std::set<GraphId>& unfollowed) {
    const Model& model = *costs.model;
    std::vector<std::uint32_t> entries(model.graphs.size());
    std::vector<bool> varies(model.graphs.size());
    std::vector<bool> isInLoop(costs.runs.size());
    for (std::size_t place = 0; place < costs.runs.size(); ++place) {
        const Costs::Run& run = costs.runs[place];
        const Node& node = model[run.node];
        const bool isBranch = node.domain().empty() && node.type() == "If";
        isInLoop[place] =
            (run.parent != noIndex && isInLoop[run.parent]) || (!node.bodies.empty() && !isBranch);
        for (const GraphId graph : model.graphsBelow(run.node)) {
            if (++entries[graph.index] > 1 || isInLoop[place])
                varies[graph.index] = true;
        }
    }
    for (const GraphId graph : unfollowed)
        varies[graph.index] = true;
    return varies;
}

void addValueBytes(const Costs& costs, const std::set<GraphId>& unfollowed, ItemCosts& items) {
    const Model& model = *costs.model;
    const std::vector<bool> varies = graphsThatVary(costs, unfollowed);
    for (const Value& each : model.values) {
        const Value& value = model[definitionOf(model, each.id)];
        const ValueType& type = varies[value.graph.index] ? value.type : costs.types[value.id.index];
        std::optional<std::uint64_t> bytes;
        if (value.tensor)
            bytes = storedBytes(*value.tensor);
        else if (type.container.empty())
            bytes = byteCount(type);
        const bool overflows = bytes == std::numeric_limits<std::uint64_t>::max();
        items.bytes.push_back(overflows ? std::nullopt : bytes);
    }
}

} // namespace

ItemCosts itemCostsOf(const Costs& costs) {
    const Model& model = *costs.model;
    ItemCosts items;
    addNodeCosts(costs, items);

    const auto forget = [&](NodeId node) {
        items.parameters[node.index].reset();
        items.multiplyAdds[node.index].reset();
    };
    std::vector<NodeId> unfollowedNodes;
    for (const std::uint32_t run : unfollowedRuns(costs)) {
        climbFrom(costs, run, forget);
        unfollowedNodes.push_back(costs.runs[run].node);
    }
    const std::set<GraphId> unfollowed = allGraphsBelow(model, unfollowedNodes);
    for (const GraphId graph : unfollowed)
        std::ranges::for_each(model[graph].nodes, forget);

    addValueBytes(costs, unfollowed, items);
    return items;
}

} // namespace opscope
