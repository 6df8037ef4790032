#pragma once

#include "core/graph/model.h"

namespace opscope {

/// By node index: whether a node only computes shapes. These are Shape and Size, the small integer arithmetic
/// on their results, and the same kind of arithmetic on constants alone.
std::vector<bool> findShapeArithmetic(const Model& model);

/// By node index: whether a node's outputs depend on constants alone.
std::vector<bool> findConstantDerived(const Model& model);

} // namespace opscope
