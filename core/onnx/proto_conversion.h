#pragma once

#include "core/onnx/tensor_reader.h"

namespace opscope {

/// ONNX's own domain has two spellings; the model uses the empty one.
std::string_view canonicalDomain(std::string_view domain);

ValueType convertType(const onnx::TypeProto& proto);
ValueType typeOf(const Tensor& tensor);

/// A graph attribute comes back with an empty list of graphs, for the caller to fill.
Attribute convertAttribute(const onnx::AttributeProto& proto, TensorReader& tensors);

/// What a Constant node yields; null if it is left to the call of a function.
std::shared_ptr<const Tensor> constantOf(const Node& node);

/// The module path, from PyTorch's node metadata or else the node's name.
std::string scopeOf(const onnx::NodeProto& node);

} // namespace opscope
