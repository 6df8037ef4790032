#pragma once

#include "core/graph/model.h"
#include "core/measure/amount.h"

namespace opscope {

/// How many learned numbers a constant holds as it is stored. Shapes, indices, masks and lone scalars hold
/// none.
Size parametersIn(const Tensor& tensor);

/// Whether a node only casts, reshapes or dequantizes its first input, so that a weight stays one.
bool handsWeightOn(const Node& node);

/// For an operator that packs several weights into a byte: some of its slots, each with the number of
/// parameters there. `first` is the type of its first input.
std::vector<std::pair<std::size_t, Size>> packedParameters(const Node& node, const ValueType& first);

/// Those that the nodes read, with their bodies and functions. It is what the costs give, without inferring
/// shapes.
Amount parametersOf(const Model& model, std::span<const NodeId> nodes);

} // namespace opscope
