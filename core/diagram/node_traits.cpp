#include "core/diagram/node_traits.h"

#include "core/graph/shape_arithmetic.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

constexpr std::size_t fewestForClutter = 40;

bool hasOneWay(const Node& node) {
    return !node.inputs.empty() && node.inputs.front() && node.outputs.size() == 1 && node.outputs.front();
}

bool isQuantizing(const Model& model, const NodeTraits& traits, const Node& node, std::string_view type) {
    const auto isFixed = [&](ValueId id) { return !id || traits.isWeight(model[id]); };
    return node.type() == type && !node.op->function && hasOneWay(node) &&
           std::all_of(node.inputs.begin() + 1, node.inputs.end(), isFixed);
}

void markQuantizers(const Model& model, const Node& node, NodeTraits& traits) {
    const auto undoes = [&](NodeId id) { return isQuantizing(model, traits, model[id], "DequantizeLinear"); };
    const std::span<const NodeId> readers = model.consumers[node.id.index];
    if (undoes(node.id) && model[node.inputs.front()].isConstant)
        traits.isQuantizer[node.id.index] = true;
    if (!isQuantizing(model, traits, node, "QuantizeLinear") || readers.empty() ||
        model[node.outputs.front()].isGraphOutput || !std::ranges::all_of(readers, undoes))
        return;
    traits.isQuantizer[node.id.index] = true;
    for (const NodeId reader : readers)
        traits.isQuantizer[reader.index] = true;
}

} // namespace

NodeTraits::NodeTraits(const Model& model)
    : isShapeArithmetic(findShapeArithmetic(model)),
      isConstantDerived(findConstantDerived(model)),
      isInnerWeight(model.nodes.size()),
      isQuantizer(model.nodes.size()),
      isRearranging(model.nodes.size()),
      order(model.nodes.size()) {
    static const std::set<std::string_view> rearrangingTypes{"Cast",    "Expand",  "Flatten",   "Identity",
                                                             "Reshape", "Squeeze", "Transpose", "Unsqueeze"};
    std::vector<bool> rearranges;
    std::vector<bool> quantizes;
    for (const auto& op : model.operators) {
        rearranges.push_back(op->isOnnx() && rearrangingTypes.contains(op->type));
        quantizes.push_back(op->type.ends_with("uantizeLinear"));
    }
    for (const Graph& graph : model.graphs) {
        for (std::uint32_t place = 0; const NodeId id : graph.sorted) {
            order[id.index] = place++;
            if (quantizes[model[id].op->index])
                markQuantizers(model, model[id], *this);
        }
        for (const NodeId id : graph.sorted) {
            const Node& node = model[id];
            isInnerWeight[id.index] = isConstantDerived[id.index] && !model.consumers[id.index].empty() &&
                                      std::ranges::none_of(node.outputs, [&](ValueId output) {
                                          return output && model[output].isGraphOutput;
                                      });
            const NodeId source = hasOneWay(node) ? model[node.inputs.front()].producer : id;
            // A wire cannot stand for a node on a cycle.
            const bool isOnWay = !source || order[source.index] < order[id.index];
            isQuantizer[id.index] = isQuantizer[id.index] && isOnWay;
            isRearranging[id.index] =
                isOnWay && graph.nodes.size() >= fewestForClutter && rearranges[node.op->index] && isData(id);
        }
    }
}

bool isSideValue(const Model& model, const NodeTraits& traits, const Value& value) {
    constexpr std::size_t manyUses = 8;
    constexpr std::size_t nodesApart = 20;
    const std::span<const Use> uses = model.uses[value.id.index];
    return (value.producer && traits.isShapeArithmetic[value.producer.index]) ||
           (uses.size() >= manyUses &&
            uses.back().node.index - uses.front().node.index > nodesApart * uses.size());
}

} // namespace opscope
