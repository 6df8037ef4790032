#pragma once

#include "core/graph/model.h"
#include "core/query/syntax.h"

namespace opscope {

/// A warning for each type that `query` looks for and that neither ONNX nor the model knows.
std::vector<Diagnostic> unknownTypeWarnings(const Model& model, const Query& query);

} // namespace opscope
