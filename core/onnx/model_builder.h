#pragma once

#include "core/base/control.h"
#include "core/onnx/tensor_reader.h"

#include <onnx/onnx_pb.h>

namespace opscope {

/// A model with the types that its file stores but no standardTypes yet, and the messages that its parts came
/// from.
struct BuiltModel {
    Model model;
    /// By graph index; null for a function.
    std::vector<onnx::GraphProto*> graphProtos;
    /// By node index.
    std::vector<onnx::NodeProto*> nodeProtos;
    /// Each name in a graph's lists of inputs, outputs, initializers and types, with the value that it means,
    /// if any.
    std::vector<std::pair<std::string*, ValueId>> declaredNames;
};

/// Leaves `proto` as it is; it is mutable for the sake of the pointers into it.
Result<BuiltModel> buildModel(onnx::ModelProto& proto, const std::filesystem::path& path,
                              TensorReader& tensors, const Control& control);

} // namespace opscope
