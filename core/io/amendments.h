#pragma once

#include "core/io/blueprint.h"
#include "core/onnx/tensor_reader.h"

namespace opscope {

/// Small changes to the messages that are cloned from a source.

using ImportList = google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>;

/// New nodes are made for the highest import of their domain, but runtimes go by the last. So it becomes the
/// only one.
void addImports(const OpsetImports& wanted, ImportList& imports);

/// Of ONNX's own domain, in the model and its functions. The IR version rises to the first that has it.
void setOpset(std::int64_t version, onnx::ModelProto& model);

void setAttributes(const Model& source, const std::map<std::string, std::optional<NewAttribute>>& attributes,
                   onnx::NodeProto& node);

/// An external tensor stays external.
void setElements(const Tensor& tensor, onnx::TensorProto& proto, TensorReader& reader);
void setElementsOfConstant(const Tensor& tensor, onnx::NodeProto& constant, TensorReader& reader);

/// Keeps the denotations.
void setType(const ValueType& type, onnx::ValueInfoProto& info);

} // namespace opscope
