#pragma once

#include "core/graph/new_node.h"

#include <onnx/onnx_pb.h>

/// The way back from proto_conversion.h.
namespace opscope {

/// Leaves out what is unknown: a value of unknown rank gets no shape.
void makeType(const ValueType& type, onnx::TypeProto& proto);

/// For a tensor whose elements are in memory.
void makeTensor(const Tensor& tensor, onnx::TensorProto& proto);

/// Takes out its elements, and what points to them.
void clearData(onnx::TensorProto& tensor);
void makeAttribute(const Model& source, const NewAttribute& attribute, onnx::AttributeProto& proto);

} // namespace opscope
