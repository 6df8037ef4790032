#pragma once

#include "core/onnx/tensor_reader.h"

#include <tuple>

namespace opscope {

/// The highest version that a model or function imports for each domain.
using Opsets = std::map<std::string, int, std::less<>>;

Opsets convertOpsets(const google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>& imports);

/// Gives each distinct operator of a model one Operator, filled from its local function or its schema.
class OperatorTable {
public:
    OperatorTable(Model& model, TensorReader& tensors) : model_(model), tensors_(tensors) {}

    void addFunction(const onnx::FunctionProto& function, GraphId graph);
    const Operator* operatorOf(const onnx::NodeProto& node, const Opsets& opsets);

    /// One for each domain with operators that have neither a function nor a schema.
    std::vector<ModelWarning> warnings() const;

private:
    /// Domain, type and overload.
    using Name = std::tuple<std::string, std::string, std::string>;

    struct Function {
        const onnx::FunctionProto* proto;
        GraphId graph;
    };

    void describe(Operator& op, int opset);

    Model& model_;
    TensorReader& tensors_;
    std::map<Name, Function> functions_;
    std::map<std::tuple<std::string, std::string, std::string, int>, const Operator*, std::less<>> operators_;
};

} // namespace opscope
