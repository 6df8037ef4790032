#pragma once

#include "core/base/control.h"
#include "core/base/result.h"

#include <set>

/// What ONNX's checker has against a serialized ModelProto, each complaint on one line. The checker is not
/// asked about data on disk, about inputs and outputs of unknown rank, or about versions newer than it knows.
/// An error means that it gave no verdict.
namespace opscope {

Result<std::optional<std::string>> checkerComplaint(std::string_view structure, const Control& control = {});

/// Likewise, but an operator for which ONNX has no schema is no fault.
Result<std::optional<std::string>> checkerComplaintPastUnknownOperators(std::string_view structure,
                                                                        const Control& control = {});

/// Every complaint and not just the first, in words that can be compared between models.
Result<std::set<std::string>> allCheckerComplaints(std::string_view structure, const Control& control = {});

} // namespace opscope
