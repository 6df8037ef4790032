#pragma once

#include "core/base/limits.h"

#include <cstdint>

/// A model's structure is its serialized ModelProto without the data of its large tensors, which stays on
/// disk.
namespace opscope {

/// A body lies three messages below its graph; the rest is for tensors and types in the deepest one.
constexpr int messageNestingLimit = 3 * limits::bodyNesting + 16;

/// The field of a TensorProto, unknown to ONNX, in which skimming leaves a SkippedData.
constexpr int skippedDataField = 536'870'900;

/// Where the data field that was left out of a tensor lies in the model file.
struct SkippedData {
    std::uint64_t fieldNumber = 0;
    /// Of the field's tag, its contents and its end.
    std::uint64_t tagOffset = 0;
    std::uint64_t offset = 0;
    std::uint64_t end = 0;
    /// Unless it is 0, the data lies in a source that TensorReader::supply() has given this number.
    std::uint64_t supplied = 0;
};

} // namespace opscope
