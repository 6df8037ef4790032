#pragma once

#include "core/measure/application.h"

namespace opscope {

/// The elements of a small output whose type is known, if the node only does arithmetic on known elements.
/// ONNX's own propagation knows too few operators to follow the shapes that exporters compute.
std::optional<std::vector<double>> foldOutput(const Application& applied, const ValueType& output);

} // namespace opscope
