#pragma once

#include "core/io/save_model.h"

namespace opscope {

/// The inputs and outputs of one run, in the order of the model's, with their elements in memory.
struct TestData {
    std::filesystem::path folder;
    std::span<const NewWeight> inputs;
    std::span<const NewWeight> outputs;
};

/// As saveModel(), together with an ONNX test data set: input_0.pb, output_0.pb and so on. Those of an
/// earlier set in that folder go.
Result<Saved> saveWithTestData(const Blueprint& blueprint, const std::filesystem::path& path,
                               const TestData& data, const SaveOptions& options = {},
                               const Control& control = {});

} // namespace opscope
