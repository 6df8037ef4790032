#pragma once

#include "core/base/control.h"
#include "core/onnx/tensor_reader.h"

#include <onnx/onnx_pb.h>

namespace opscope {

/// The model has the types that its file stores, and no standardTypes yet. `proto` stays as it is.
Result<Model> buildModel(onnx::ModelProto& proto, const std::filesystem::path& path, TensorReader& tensors,
                         const Control& control);

} // namespace opscope
