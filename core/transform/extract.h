#pragma once

#include "core/io/save_model.h"
#include "core/transform/submodel.h"

namespace opscope {

struct ExtractOptions {
    /// Adds the nodes that lie between the given ones.
    bool fillsGaps = false;
    /// Completes the cut back to the model's inputs.
    bool backToInputs = false;
    StatedTypes types;
};

struct Extraction : Submodel {
    /// Each unknown rank and each change of a name, as a sentence.
    std::vector<std::string> warnings;
};

/// Values that enter `nodes` become inputs; those read outside, or by nothing, become outputs. Weights,
/// Constants, bodies and called functions come along.
Result<Extraction> extract(const ModelPtr& model, std::span<const NodeId> nodes,
                           const ExtractOptions& options = {});

/// What an extraction is saved with unless the user says otherwise: one file that runs.
constexpr SaveOptions selfContained{.weights = WeightPlace::Inside, .keepsAbsentWeights = false};

} // namespace opscope
