#pragma once

#include "core/graph/model.h"

namespace opscope {

/// What a picture needs to know of each node, by node index.
struct NodeTraits {
    explicit NodeTraits(const Model& model);

    /// Whether it works on the model's data, and not on shapes or constants alone.
    bool isData(NodeId id) const { return !isShapeArithmetic[id.index] && !isConstantDerived[id.index]; }
    /// Exporters share constants, and what is computed from them, between layers, so both count.
    bool isWeight(const Value& value) const {
        return value.isConstant || (value.producer && isConstantDerived[value.producer.index]);
    }
    /// Whether an overview can draw a plain wire in its place.
    bool isPassage(NodeId id) const { return isQuantizer[id.index] || isRearranging[id.index]; }
    bool isInOverview(NodeId id) const { return isData(id) && !isPassage(id); }

    std::vector<bool> isShapeArithmetic;
    std::vector<bool> isConstantDerived;
    /// It is derived from constants, nodes read it, and it gives no output of its graph.
    std::vector<bool> isInnerWeight;
    /// One of a QuantizeLinear/DequantizeLinear pair, or a DequantizeLinear of a weight.
    std::vector<bool> isQuantizer;
    /// It only gives one tensor another shape, order or type, and its graph is large enough for that to be
    /// clutter.
    std::vector<bool> isRearranging;
    /// Its place in Graph::sorted.
    std::vector<std::uint32_t> order;
};

/// Whether a value goes beside the main flow: a shape, or what nodes all over the model read, as they do a
/// mask.
bool isSideValue(const Model& model, const NodeTraits& traits, const Value& value);

} // namespace opscope
