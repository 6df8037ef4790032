#pragma once

#include <onnx/onnx_pb.h>

#include <optional>
#include <set>

/// Calls ONNX's checker, on a model that checking.cpp has prepared.
namespace opscope {

/// The checker lets any operator of a domain pass that it does not know.
constexpr const char* uncheckedDomain = "opscope.unchecked";

std::optional<std::string> firstComplaint(const onnx::ModelProto& model);

/// For a model of one node, which looks at that node alone.
std::optional<std::string> complaintAboutNode(const onnx::ModelProto& probe);

/// The checker stops at its first complaint. So each part is shown to it alone, and put right if it is
/// refused, until no fault hides another. Names that a transform may change are left out of the complaints.
std::set<std::string> mendAndListComplaints(onnx::ModelProto& model);

} // namespace opscope
