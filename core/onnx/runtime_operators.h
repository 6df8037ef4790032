#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace opscope {

/// One of ONNX Runtime's own operators that Opscope has a shape rule for. ONNX has no schema for these.
struct RuntimeOperator {
    struct Parameter {
        std::string_view name;
        bool isOptional = false;
        bool isVariadic = false;
    };

    std::string_view domain;
    std::string_view type;
    /// Names with spaces between them, for parametersIn(). "?" ends one that is optional, and "*" one that
    /// stands for any number.
    std::string_view inputs;
    std::string_view outputs;
    std::string_view attributes;
    std::string_view description;
};

std::span<const RuntimeOperator> runtimeOperators();

/// Null if there is none.
const RuntimeOperator* findRuntimeOperator(std::string_view domain, std::string_view type);

std::vector<RuntimeOperator::Parameter> parametersIn(std::string_view list);

} // namespace opscope
