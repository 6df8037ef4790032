#pragma once

#include "core/graph/model.h"

/// Parts of a model as short, printable text. None of these reads from disk.
namespace opscope {

/// "64", "?", or "past + seq", which gets brackets unless it stands alone.
std::string dimensionText(const Dimension& dimension, bool standsAlone = true);

/// "1×64×batch×?", "scalar" for rank 0, empty for an unknown rank.
std::string shapeText(const ValueType& type);

/// "float32 1×64×56×56", or as much of it as is known.
std::string typeText(const ValueType& type);

/// "0.5" or "[1, 2]" for a tensor that is held in memory and has at most `mostElements`.
std::optional<std::string> elementsText(const Tensor& tensor, std::size_t mostElements);

std::string attributeText(const Model& model, const Attribute& attribute);

/// The formal name of a node's input or output, else its number.
std::string inputLabel(const Node& node, std::size_t slot);
std::string outputLabel(const Node& node, std::size_t slot);

/// The node's name, or for an unnamed one its id after a "#".
std::string nodeLabel(const Model& model, NodeId id);

std::string graphLabel(const Model& model, GraphId id);

/// The operator types in a model with the number of nodes of each, most frequent first.
std::vector<std::pair<std::string, std::size_t>> typeCounts(const Model& model);
std::vector<std::pair<std::string, std::size_t>> typeCounts(const Model& model,
                                                            std::span<const NodeId> among);

} // namespace opscope
