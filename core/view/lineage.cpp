#include "core/view/lineage.h"

#include "core/blocks/digest.h"
#include "core/blocks/node_labels.h"
#include "core/graph/operator_classes.h"

#include <ranges>

namespace opscope {
namespace {

std::uint64_t overEdge(std::uint64_t hash, const Node& reader, std::uint32_t slot) {
    return folded(hash, isCommutative(*reader.op) ? 0 : slot);
}

/// So that a node which is gone is not taken for the twin that it had.
void countTwins(std::vector<std::uint64_t>& hashes) {
    std::unordered_map<std::uint64_t, std::uint64_t> counts;
    for (const std::uint64_t hash : hashes)
        ++counts[hash];
    for (std::uint64_t& hash : hashes)
        hash = folded(hash, counts[hash]);
}

} // namespace

Lineage::Lineage(const Model& model) : upstream_(model.nodes.size()), downstream_(model.nodes.size()) {
    NodeLabels labels(model);
    for (const Graph& graph : model.graphs) {
        for (const NodeId id : graph.sorted) {
            const Node& node = model[id];
            std::uint64_t inputs = 0;
            for (std::uint32_t slot = 0; slot < node.inputs.size(); ++slot) {
                if (const ValueId input = node.inputs[slot]; input && !model[input].isConstant) {
                    const NodeId producer = model[input].producer;
                    inputs +=
                        overEdge(folded(producer ? upstream_[producer.index] : 0, model[input].outputIndex),
                                 node, slot);
                }
            }
            upstream_[id.index] = folded(labels.digest(labels.of(node)), inputs);
        }
        for (const NodeId id : std::views::reverse(graph.sorted)) {
            std::uint64_t readers = 0;
            for (const ValueId output : model[id].outputs) {
                for (const Use& use : output ? model.uses[output.index] : std::span<const Use>())
                    readers += overEdge(downstream_[use.node.index], model[use.node], use.slot);
            }
            downstream_[id.index] = folded(labels.digest(labels.of(model[id])), readers);
        }
    }
    // Exporters merge equal biases and transpose matrices, so only the sizes of matrices and kernels count.
    for (const Value& value : model.values) {
        if (value.tensor && value.tensor->shape.size() > 1)
            weights_ += model.uses[value.id.index].size() * folded(0, value.tensor->elementCount());
    }
    countTwins(upstream_);
    countTwins(downstream_);
}

} // namespace opscope
