#pragma once

#include "core/base/result.h"
#include "core/io/blueprint.h"
#include "core/onnx/tensor_reader.h"

#include <onnx/onnx_pb.h>

namespace opscope {

struct Assembled {
    /// For each node in file order, the node that it is a clone of, if any.
    std::vector<NodeId> origins;
    /// Finds the elements of the large tensors, which stay where they are.
    TensorReader tensors;
};

/// Fills `proto` as the blueprint says.
Result<Assembled> assemble(const Blueprint& blueprint, onnx::ModelProto& proto);

} // namespace opscope
