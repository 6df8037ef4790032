#pragma once

#include "core/onnx/tensor_reader.h"

#include <set>

namespace opscope {

/// What a model's training info has to do with its main graph. Either may hold names of its own too.
struct TrainingNames {
    std::set<std::string> used;
    /// The initializers that it sets.
    std::set<std::string> trained;
};

/// Also makes its external data known to `tensors`.
TrainingNames readTrainingInfo(onnx::ModelProto& model, TensorReader& tensors);

} // namespace opscope
