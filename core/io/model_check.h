#pragma once

#include "core/base/control.h"
#include "core/base/result.h"

#include <onnx/onnx_pb.h>

#include <functional>
#include <optional>

namespace opscope {

/// Where a tensor stands in a model.
enum class TensorRole : std::uint8_t { Initializer, Attribute, SparsePart };

void forEachTensor(onnx::ModelProto& model, const std::function<void(onnx::TensorProto&, TensorRole)>& visit);

/// Makes a tensor whose data is on disk an empty one, which the checker takes as it stands.
void emptyIfOnDisk(onnx::TensorProto& tensor);

/// What ONNX's checker has against a skimmed model, on one line. It is not asked about data on disk, about
/// inputs and outputs of unknown rank, or about versions newer than it knows. `model` is changed to that end.
std::optional<std::string> checkerComplaint(onnx::ModelProto& model, const Control& control = {});

/// Has the checker look at the one node of `probe`, in this process. For a TypeOracle's method.
Result<void> checkNode(const onnx::ModelProto& probe);

/// A library's message on one line of moderate length.
std::string oneLine(const std::string& message);

} // namespace opscope
