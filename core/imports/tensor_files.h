#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"

namespace opscope {

/// A tensor whose elements are in memory: Tensor::Bytes, little-endian and in row-major order, or
/// Tensor::Strings.
struct FiledTensor {
    /// What the file calls it; empty if it does not say.
    std::string name;
    Tensor tensor;
};

/// A `.npy` file or a TensorProto. An error starts with the path.
Result<FiledTensor> readTensorFile(const std::filesystem::path& path, const Control& control = {});

/// The bytes of such a file.
Result<Tensor> decodeTensor(std::string_view bytes, const Control& control = {});

/// As readTensorFile, but the elements of a large `.npy` file stay on disk if they are laid out as ONNX's
/// are.
Result<Tensor> openTensor(const std::filesystem::path& path, const Control& control = {});

/// The arrays of an `.npz` file, or the inputs in an ONNX `test_data_set_N` folder in the order of their
/// numbers. An error starts with the path.
Result<std::vector<FiledTensor>> readTensorSet(const std::filesystem::path& path,
                                               const Control& control = {});

} // namespace opscope
