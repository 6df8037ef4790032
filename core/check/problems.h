#pragma once

#include "core/check/problem_codes.h"
#include "core/graph/model.h"

namespace opscope {

struct Problem {
    enum class Severity : std::uint8_t {
        /// The model breaks ONNX's rules.
        Error,
        /// It may be valid, but something of it cannot be known or may not run.
        Warning,
    };

    /// One of the words in problem_codes.h. Go by this and not by the message.
    std::string_view code;
    Severity severity = Severity::Error;
    std::string message;
    /// Where it is: at the node if there is one, else at the value, else nowhere in particular.
    NodeId node;
    ValueId value;
};

/// Each cycle, dangling input, value defined twice, misplaced node and repeated node name.
std::vector<Problem> wiringProblems(const Model& model);

} // namespace opscope
