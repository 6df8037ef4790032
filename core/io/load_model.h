#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/onnx/version.h"

namespace opscope {

/// Reads an ONNX file, binary or by its name's ending text, and infers its types and shapes. Weights stay on
/// disk until Tensor::read asks for them. Only a file that cannot be read as a model is an error, whose
/// message starts with the path; other faults are in Model::warnings.
Result<ModelPtr> loadModel(const std::filesystem::path& path, const Control& control = {});

/// Likewise for the bytes of a binary model, which is then called "model.onnx". Its external data is read
/// from `folder`, and is absent without one.
Result<ModelPtr> loadModelFromMemory(std::string bytes, const std::filesystem::path& folder = {},
                                     const Control& control = {});

/// Builds ONNX's operator registry and starts the worker opscope-onnx, which would otherwise happen
/// when they are first needed. Safe on any thread.
void prepareSchemas();

} // namespace opscope
