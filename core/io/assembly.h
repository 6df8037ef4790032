#pragma once

#include "core/base/result.h"
#include "core/io/blueprint.h"

#include <onnx/onnx_pb.h>

namespace opscope {

/// Fills `proto` as the blueprint says. Its large tensors still point into the source's files. Gives, for
/// each node in file order, the node that it is a clone of, if any.
Result<std::vector<NodeId>> assemble(const Blueprint& blueprint, onnx::ModelProto& proto);

} // namespace opscope
