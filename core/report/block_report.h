#pragma once

#include "core/blocks/repeats.h"

/// `titles` has one entry for each repeat.
namespace opscope {

/// A line for each repeat, indented below the one that holds most of its instances.
std::string blocksText(const Model& model, std::span<const Repeat> repeats,
                       const std::vector<std::string>& titles);

/// One line, without its end. It writes and runs a query for each repeat.
std::string blocksJson(const Model& model, std::span<const Repeat> repeats,
                       const std::vector<std::string>& titles);

} // namespace opscope
