#pragma once

#include "core/base/control.h"
#include "core/io/blueprint.h"
#include "core/io/staged_files.h"

namespace opscope {

enum class WeightPlace : std::uint8_t {
    /// External if they are so in the source.
    AsInSource,
    Inside,
    /// In NAME.data beside the model.
    External,
};

struct SaveOptions {
    WeightPlace weights = WeightPlace::AsInSource;
    /// Whether a weight whose file is missing stays a reference to that file. Otherwise it is an error.
    bool keepsAbsentWeights = true;
    /// Past this size, which is Protobuf's limit, weights are external whatever `weights` says.
    std::uint64_t largestFile = std::numeric_limits<std::int32_t>::max();
};

struct Saved {
    /// The model, then its external data if it has any.
    std::vector<std::filesystem::path> files;
    std::uint64_t bytes = 0;
    std::vector<std::string> warnings;
    /// The tensors that stayed references to a missing file.
    std::vector<std::string> absentWeights;
};

/// Checks the model with ONNX's checker and writes it, whole or not at all, copying weights a piece at a
/// time. It never replaces the source's own files.
Result<Saved> saveModel(const Blueprint& blueprint, const std::filesystem::path& path,
                        const SaveOptions& options = {}, const Control& control = {});

/// Keeps every field, known or not. Only the order of the nodes and the place of external data may change.
Result<Saved> saveModel(const ModelPtr& model, const std::filesystem::path& path,
                        const SaveOptions& options = {}, const Control& control = {});

struct Serialized {
    std::string bytes;
    std::vector<std::string> warnings;
};

/// What saveModel() would write with the weights inside. Past `options.largestFile` it is an error.
Result<Serialized> serializeModel(const Blueprint& blueprint, const SaveOptions& options = {},
                                  const Control& control = {});

/// As saveModel, for several models that are committed together. It gives no warning for absent weights.
Result<Saved> stageModel(const Blueprint& blueprint, const std::filesystem::path& path,
                         const SaveOptions& options, StagedFiles& files, const Control& control);

/// The model's file, then the external data that it has.
std::vector<std::filesystem::path> filesOf(const Model& model);

/// A sentence that names them.
std::string absentWeightsWarning(const std::vector<std::string>& names);

struct Footprint {
    /// Of the file, with the weights inside.
    std::uint64_t bytes = 0;
    std::vector<std::string> absentWeights;
};

/// Reads no weights.
Result<Footprint> footprintOf(const Blueprint& blueprint);

/// The inputs and outputs of a cut that have no element type. While there are any, it cannot be saved.
std::vector<std::string> untypedValues(const Blueprint& blueprint);
std::string untypedNotice(const std::vector<std::string>& names);

} // namespace opscope
