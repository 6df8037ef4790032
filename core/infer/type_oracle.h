#pragma once

#include "core/graph/value_type.h"
#include "core/platform/isolated_function.h"

#include <onnx/onnx_pb.h>

#include <unordered_map>

namespace opscope {

class GuardedSchemas;

/// Puts questions about single nodes to ONNX, in isolation, and remembers the answers. A question that went
/// unanswered is asked again.
class TypeOracle {
public:
    using Types = Result<std::vector<ValueType>>;
    /// Gets a model of one node, and gives a type for each of the node's outputs.
    using Method = Result<std::vector<onnx::TypeProto>> (*)(onnx::ModelProto& probe, const GuardedSchemas&);

    explicit TypeOracle(Method method);

    Types ask(const onnx::ModelProto& probe);

private:
    IsolatedFunction function_;
    std::unordered_map<std::string, Types> answers_;
};

} // namespace opscope
