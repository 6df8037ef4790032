#pragma once

#include <onnx/onnx_pb.h>

#include <optional>
#include <set>

/// Calls ONNX's checker in this process, on a model that model_check.cpp has prepared.
namespace opscope {

std::optional<std::string> firstComplaint(const onnx::ModelProto& model);

/// The checker stops at its first complaint. So each part is shown to it alone, and put right if it is
/// refused, until no fault hides another. Names that a transform may change are left out of the complaints.
std::set<std::string> mendAndListComplaints(onnx::ModelProto& model);

} // namespace opscope
