#pragma once

#include "core/onnx/model_builder.h"

namespace opscope {

/// Adds to the model what ONNX infers beyond the stored types, and a warning where that fails. The only
/// errors are being cancelled and having no worker. `proto` is rearranged on the way and is of no further
/// use.
Result<void> inferShapes(onnx::ModelProto& proto, BuiltModel& built, const Control& control);

} // namespace opscope
