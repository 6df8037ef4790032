#pragma once

#include "core/graph/model.h"
#include "core/query/syntax.h"

namespace opscope {

/// The operator types of the model, of ONNX and of ONNX Runtime's optimizers, in this order.
std::vector<std::string> knownTypes(const Model& model);

/// A warning for each type or attribute that `query` looks for and that neither ONNX nor the model knows.
std::vector<Diagnostic> unknownTypeWarnings(const Model& model, const Query& query);

} // namespace opscope
