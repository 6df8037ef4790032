#pragma once

#include "core/base/control.h"
#include "core/check/problems.h"

namespace opscope {

struct Diagnosis {
    /// Errors first. ONNX's checker stops at its first complaint, so it is also asked about each node alone.
    std::vector<Problem> problems;
    /// What the checker has against the whole model.
    std::optional<std::string> complaint;
    /// False if the checker could not be run to its end, which one of the problems then says.
    bool hasVerdict = true;
};

/// The only error is being cancelled.
Result<Diagnosis> examine(const Model& model, const Control& control = {});

} // namespace opscope
