#pragma once

#include "core/graph/model.h"
#include "core/onnx/signatures.h"
#include "core/query/pattern.h"

namespace opscope {

/// An operator that a rule's target names, as one graph of a model can have it.
struct TargetOperator {
    std::string domain;
    std::string type;
    /// The version that the graph imports, or will have to.
    std::int64_t opset = 1;
    /// Nothing for an operator that the linked ONNX does not know.
    std::optional<Signature> signature;
    /// False also where the signature is older than the opset: it would refuse what has been allowed since.
    bool canBeJudged = false;
};

/// An error if there is no such operator, or if it needs a newer opset than the graph's.
Result<TargetOperator> resolveOperator(const Model& model, GraphId graph, const TypeName& name);

} // namespace opscope
