#pragma once

#include "core/base/control.h"
#include "core/base/limits.h"
#include "core/base/result.h"

#include <filesystem>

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
};

/// Skimming refuses early what is plainly past a limit; the exact check comes once the model is built.
tl::unexpected<Error> tooManyNodes();
tl::unexpected<Error> nestedTooDeeply();

/// The serialized ModelProto in a file, less the data of its large tensors. Protobuf's own parser would copy
/// that data, and stops at 2 GB. A tensor that is stored in several chunks is kept whole, for Protobuf to
/// join.
Result<std::string> skimModelFile(const std::filesystem::path& path, const Control& control);

} // namespace opscope
