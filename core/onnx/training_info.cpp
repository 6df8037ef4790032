#include "core/onnx/training_info.h"

#include "core/onnx/proto_visitor.h"

namespace opscope {
namespace {

void addNamesUsedBy(const onnx::NodeProto& node, std::set<std::string>& names) {
    names.insert(node.input().begin(), node.input().end());
    for (const onnx::AttributeProto& attribute : node.attribute()) {
        for (const onnx::ValueInfoProto& output : attribute.g().output())
            names.insert(output.name());
        // Gradient names values in its attributes.
        if (node.op_type() == "Gradient") {
            names.insert(attribute.s());
            names.insert(attribute.strings().begin(), attribute.strings().end());
        }
    }
}

} // namespace

TrainingNames readTrainingInfo(onnx::ModelProto& model, TensorReader& tensors) {
    TrainingNames names;
    const ProtoVisitor visitor{
        [&](onnx::TensorProto& tensor, TensorRole) { std::ignore = tensors.locate(tensor); },
        [&](onnx::NodeProto& node) { addNamesUsedBy(node, names.used); },
        {}};
    for (onnx::TrainingInfoProto& training : *model.mutable_training_info()) {
        visitor.visit(training);
        for (const onnx::ValueInfoProto& output : training.algorithm().output())
            names.used.insert(output.name());
        for (const auto* bindings : {&training.initialization_binding(), &training.update_binding()}) {
            for (const onnx::StringStringEntryProto& binding : *bindings) {
                names.trained.insert(binding.key());
                names.used.insert({binding.key(), binding.value()});
            }
        }
    }
    return names;
}

} // namespace opscope
