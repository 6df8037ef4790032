#pragma once

#include "core/infer/node_probe.h"
#include "core/measure/application.h"

/// What has to be known of single operators beyond their schemas.
namespace opscope {

/// A type for each output, by ONNX's inference or, for ONNX Runtime's common operators, by rules kept here.
std::vector<ValueType> outputTypes(const Application& applied, NodeProbe& probe);

enum class Arithmetic : std::uint8_t {
    /// It is no convolution, matrix product, recurrent cell or attention.
    None,
    Counted,
    /// There is no rule for it.
    Unknown,
};

Arithmetic arithmeticOf(const Operator& op);

/// Of an operator that is counted. Nothing if a size that matters is unknown.
std::optional<double> multiplyAddsOf(const Application& applied, const ValueType& output);

} // namespace opscope
