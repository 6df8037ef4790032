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
    /// These three go by the names that inputs and outputs have without them. The outputs to leave out, with
    /// all that only they need:
    std::set<std::string> droppedOutputs;
    /// The names that callers are to use.
    std::map<std::string, std::string> names;
    /// The element types that callers are to use; a Cast stands between those and the nodes.
    std::map<std::string, ElementType> casts;
};

struct Extraction : Submodel {
    /// Each unknown rank and each change of a name, as a sentence.
    std::vector<std::string> warnings;
    /// Those that `droppedOutputs` has named.
    std::vector<Port> droppedOutputs;
};

/// Values that enter `nodes` become inputs; those read outside, or by nothing, become outputs. Weights,
/// Constants, bodies and called functions come along.
Result<Extraction> extract(const ModelPtr& model, std::span<const NodeId> nodes,
                           const ExtractOptions& options = {});

enum class SideOfCut : std::uint8_t { Before, After };

/// For cutting a graph at one wire. Before it lie the nodes that the value needs; after it those that need
/// the value, with what these need of nodes that read only constants.
Result<std::vector<NodeId>> nodesBeside(const Model& model, ValueId wire, SideOfCut side);

/// For `droppedOutputs`: what those nodes give only because the other side reads it.
std::set<std::string> strayOutputs(const Model& model, std::span<const NodeId> nodes, ValueId wire,
                                   SideOfCut side);

/// What an extraction is saved with unless the user says otherwise: one file that runs.
constexpr SaveOptions selfContained{.weights = WeightPlace::Inside, .keepsAbsentWeights = false};

} // namespace opscope
