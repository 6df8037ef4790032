#pragma once

#include "core/graph/model.h"

namespace opscope {

/// By node index: whether a node only computes shapes. These are Shape and Size, the small integer arithmetic
/// on their results, and the same kind of arithmetic on constants alone. A picture keeps the nodes that write
/// a graph's outputs, so they count only `withOutputs`.
std::vector<bool> findShapeArithmetic(const Model& model, bool withOutputs = false);

/// By node index: whether a node's outputs depend on constants alone.
std::vector<bool> findConstantDerived(const Model& model);

} // namespace opscope
