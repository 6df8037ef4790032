#pragma once

#include <onnx/onnx_pb.h>

#include <functional>

namespace opscope {

/// Where a tensor stands in a model.
enum class TensorRole : std::uint8_t { Initializer, Attribute, SparsePart };

/// Goes to every place in a model that can hold a node or a tensor: bodies, functions, the defaults of their
/// attributes, and training info. What it is given may be changed, but not kept.
struct ProtoVisitor {
    std::function<void(onnx::TensorProto&, TensorRole)> tensor;
    /// These two may be empty. Each is called before the tensors within.
    std::function<void(onnx::NodeProto&)> node;
    std::function<void(onnx::SparseTensorProto&)> sparse;

    void visit(onnx::ModelProto& model) const;
    void visit(onnx::TrainingInfoProto& training) const;
    void visit(onnx::GraphProto& graph) const;
    void visit(onnx::NodeProto& proto) const;
    void visit(onnx::AttributeProto& attribute) const;
    void visit(onnx::SparseTensorProto& proto) const;
};

} // namespace opscope
