#pragma once

#include "core/base/control.h"
#include "core/base/result.h"

#include <onnx/onnx_pb.h>

#include <optional>
#include <set>

namespace opscope {

/// The checker lets any operator of a domain pass that it does not know.
constexpr const char* uncheckedDomain = "opscope.unchecked";

/// Makes a tensor whose data is on disk an empty one, which the checker takes as it stands.
void emptyIfOnDisk(onnx::TensorProto& tensor);

/// What ONNX's checker has against a skimmed model, on one line. It is not asked about data on disk, about
/// inputs and outputs of unknown rank, or about versions newer than it knows. `model` is changed to that end.
/// An error means that the checker gave no verdict.
Result<std::optional<std::string>> checkerComplaint(onnx::ModelProto& model, const Control& control = {});

/// Likewise, but every complaint and not just the first, in words that can be compared between models.
Result<std::set<std::string>> allCheckerComplaints(onnx::ModelProto& model, const Control& control = {});

/// Has the checker look at the one node of `probe`, in this process. For a TypeOracle's method.
Result<void> checkNode(const onnx::ModelProto& probe);

/// A library's message on one line of moderate length.
std::string oneLine(const std::string& message);

} // namespace opscope
