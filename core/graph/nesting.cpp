#include "core/graph/nesting.h"

namespace opscope {

ValueId definitionOf(const Model& model, ValueId value) {
    while (value && model[value].outer)
        value = model[value].outer;
    return value;
}

bool mayChange(const Model& model, ValueId constant, bool inputsAreFrozen) {
    const Value& value = model[definitionOf(model, constant)];
    return value.isTrained || (value.isOverridable && model.irVersion >= firstIrWithPlainWeights &&
                               !(inputsAreFrozen && value.graph == mainGraphId));
}

GraphId outermostGraph(const Model& model, GraphId graph) {
    while (model[graph].owner)
        graph = model[model[graph].owner].graph;
    return graph;
}

std::set<GraphId> allGraphsBelow(const Model& model, std::span<const NodeId> nodes) {
    std::set<GraphId> reached;
    std::vector<std::span<const NodeId>> pending{nodes};
    while (!pending.empty()) {
        const std::span<const NodeId> next = pending.back();
        pending.pop_back();
        for (const NodeId node : next) {
            for (const GraphId graph : model.graphsBelow(node)) {
                if (reached.insert(graph).second)
                    pending.emplace_back(model[graph].nodes);
            }
        }
    }
    return reached;
}

std::optional<std::int64_t> opsetIn(const Model& model, GraphId graph, std::string_view domain) {
    for (const OpsetImports* imports : {&model[outermostGraph(model, graph)].opsets, &model.opsets}) {
        for (const auto& [imported, version] : *imports) {
            if (imported == domain)
                return version;
        }
    }
    return std::nullopt;
}

Result<void> requireNoCycle(const Model& model) {
    for (const Graph& graph : model.graphs) {
        std::vector<bool> isPlaced(graph.nodes.size());
        for (const NodeId id : graph.sorted) {
            for (const NodeId producer : model.producers[id.index]) {
                if (!isPlaced[model[producer].position])
                    return failure("the graph has a cycle at or before " + model.mention(id));
            }
            isPlaced[model[id].position] = true;
        }
    }
    return {};
}

} // namespace opscope
