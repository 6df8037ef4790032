#pragma once

#include <string_view>

/// Scripts go by these words, so a word never changes its spelling or its meaning.
namespace opscope::problem_code {

// Errors.
constexpr std::string_view cycle = "cycle";
/// A node is stored before one that it reads from.
constexpr std::string_view unsorted = "unsorted";
constexpr std::string_view duplicateValue = "duplicate_value";
constexpr std::string_view undefinedValue = "undefined_value";
/// No opset is imported for a node's domain.
constexpr std::string_view missingOpset = "missing_opset";
/// ONNX's checker refuses a node.
constexpr std::string_view invalidNode = "invalid_node";
/// A node's inputs do not fit its operator, its attributes or each other.
constexpr std::string_view inputMismatch = "input_mismatch";
/// A value is declared with another type than its node yields.
constexpr std::string_view typeMismatch = "type_mismatch";
/// A tensor holds more or fewer bytes than its shape takes.
constexpr std::string_view tensorSize = "tensor_size";
/// ONNX's checker refuses the model, and no other error explains it.
constexpr std::string_view invalidModel = "invalid_model";

// Warnings.
constexpr std::string_view duplicateNodeName = "duplicate_node_name";
/// A node works only at some sizes of inputs that are declared to be free.
constexpr std::string_view restrictedSize = "restricted_size";
/// A stored shape is true only at other sizes of the inputs, or only at some.
constexpr std::string_view staleShape = "stale_shape";
constexpr std::string_view missingData = "missing_data";
constexpr std::string_view unknownOperator = "unknown_operator";
/// The model's opset is newer than the linked ONNX.
constexpr std::string_view newerOpset = "newer_opset";
constexpr std::string_view inferenceFailed = "inference_failed";
/// Inference did not reach every node.
constexpr std::string_view inferenceCutShort = "inference_cut_short";
/// ONNX gave no verdict on a node or on the model.
constexpr std::string_view unchecked = "unchecked";

} // namespace opscope::problem_code
