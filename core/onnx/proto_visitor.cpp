#include "core/onnx/proto_visitor.h"

#include "core/onnx/newer_fields.h"

namespace opscope {

void ProtoVisitor::visit(onnx::ModelProto& model) const {
    visit(*model.mutable_graph());
    for (onnx::FunctionProto& function : *model.mutable_functions()) {
        changeDefaults(function, [&](onnx::AttributeProto& attribute) { visit(attribute); });
        for (onnx::NodeProto& each : *function.mutable_node())
            visit(each);
    }
    for (onnx::TrainingInfoProto& training : *model.mutable_training_info())
        visit(training);
}

void ProtoVisitor::visit(onnx::TrainingInfoProto& training) const {
    if (training.has_initialization())
        visit(*training.mutable_initialization());
    if (training.has_algorithm())
        visit(*training.mutable_algorithm());
}

void ProtoVisitor::visit(onnx::GraphProto& graph) const {
    for (onnx::TensorProto& weight : *graph.mutable_initializer())
        tensor(weight, TensorRole::Initializer);
    for (onnx::SparseTensorProto& weight : *graph.mutable_sparse_initializer())
        visit(weight);
    for (onnx::NodeProto& each : *graph.mutable_node())
        visit(each);
}

void ProtoVisitor::visit(onnx::NodeProto& proto) const {
    if (node)
        node(proto);
    for (onnx::AttributeProto& attribute : *proto.mutable_attribute())
        visit(attribute);
}

void ProtoVisitor::visit(onnx::AttributeProto& attribute) const {
    if (attribute.has_t())
        tensor(*attribute.mutable_t(), TensorRole::Attribute);
    for (onnx::TensorProto& listed : *attribute.mutable_tensors())
        tensor(listed, TensorRole::Attribute);
    if (attribute.has_sparse_tensor())
        visit(*attribute.mutable_sparse_tensor());
    for (onnx::SparseTensorProto& listed : *attribute.mutable_sparse_tensors())
        visit(listed);
    if (attribute.has_g())
        visit(*attribute.mutable_g());
    for (onnx::GraphProto& body : *attribute.mutable_graphs())
        visit(body);
}

void ProtoVisitor::visit(onnx::SparseTensorProto& proto) const {
    if (sparse)
        sparse(proto);
    if (proto.has_values())
        tensor(*proto.mutable_values(), TensorRole::SparsePart);
    if (proto.has_indices())
        tensor(*proto.mutable_indices(), TensorRole::SparsePart);
}

} // namespace opscope
