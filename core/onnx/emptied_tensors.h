#pragma once

#include <onnx/onnx_pb.h>

/// ONNX's checker cannot reach data that is on disk, but takes a tensor without elements as it stands.
namespace opscope {

void emptyIfOnDisk(onnx::TensorProto& tensor);
void emptyIfOnDisk(onnx::SparseTensorProto& sparse);

} // namespace opscope
