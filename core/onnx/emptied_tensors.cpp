#include "core/onnx/emptied_tensors.h"

#include "core/onnx/newer_fields.h"
#include "core/onnx/structure.h"

namespace opscope {
namespace {

bool isOnDisk(const onnx::TensorProto& tensor) {
    return tensor.data_location() == onnx::TensorProto::EXTERNAL ||
           !unknownFields(tensor.unknown_fields(), skippedDataField).empty();
}

void makeEmpty(onnx::TensorProto& tensor, int type) {
    const std::string name = tensor.name();
    tensor.Clear();
    tensor.set_name(name);
    tensor.set_data_type(type);
    tensor.add_dims(0);
}

} // namespace

void emptyIfOnDisk(onnx::TensorProto& tensor) {
    if (!onnx::TensorProto::DataType_IsValid(tensor.data_type()))
        makeEmpty(tensor, onnx::TensorProto::FLOAT);
    else if (isOnDisk(tensor))
        makeEmpty(tensor, tensor.data_type());
}

void emptyIfOnDisk(onnx::SparseTensorProto& sparse) {
    if (!isOnDisk(sparse.values()) && !isOnDisk(sparse.indices()))
        return;
    makeEmpty(*sparse.mutable_values(), sparse.values().data_type());
    sparse.clear_indices();
}

} // namespace opscope
