#pragma once

#include "core/graph/model.h"

namespace opscope {

/// What is known of a value without running the model.
struct Known {
    ValueType type;
    /// For a tensor small enough to be about shapes.
    std::optional<std::vector<double>> elements;
};

/// With the elements of a small constant. This may read from disk.
Known knownOf(const Value& value);
Known knownOf(const ValueType& type, const Tensor* constant);

/// Rounds toward zero, and takes what is too large for the largest.
std::int64_t toInteger(double number);

} // namespace opscope
