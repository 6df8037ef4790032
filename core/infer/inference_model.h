#pragma once

#include "core/onnx/model_builder.h"

/// Turns the messages that a model was built from into those that ONNX's inference is given.
namespace opscope {

/// Sorts the nodes, names graphs, functions and values by their indices, and leaves of each weight on disk
/// only its type. Adds a warning to the model for what inference will not be able to do.
void prepareForInference(onnx::ModelProto& proto, BuiltModel& built);

/// Drops the stored types that can be inferred. One that contradicts the inferred type makes ONNX give up.
void forgetStoredShapes(BuiltModel& built);

/// Also notes in the model if inference is cut short.
void warnOfInference(Model& model, ModelWarning::Cause cause, std::string_view message);

} // namespace opscope
