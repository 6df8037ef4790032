#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"

namespace opscope {

/// What a .npy file holds a type as. NumPy has no bfloat16 and nothing below 8 bits, and no float8: those are
/// widened, which changes no value.
ElementType npyElementType(ElementType type);

/// The way back, if `tensor` has the type that such a file holds `wanted` as; otherwise the tensor as it is.
Result<Tensor> narrowedFromNpy(Tensor tensor, ElementType wanted);

/// The bytes that saveNpy() writes.
Result<std::string> encodeNpy(const Tensor& tensor, const Control& control = {});

/// Writes a tensor of the model in NumPy's format, dense, a piece at a time, whole or not at all, and never
/// over the model's files. Strings become Unicode if they all are UTF-8, and otherwise stay bytes.
Result<void> saveNpy(const Model& model, const Tensor& tensor, const std::filesystem::path& path,
                     const Control& control = {});

} // namespace opscope
