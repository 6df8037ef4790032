#pragma once

#include "core/match/big_count.h"
#include "core/match/walk.h"

/// The JSON of the command line, each on one line and valid UTF-8. docs/command-line.md lists the keys.
namespace opscope {

std::string infoJson(const Model& model);
std::string walkJson(const Walk& walk, std::string_view query, const BigCount& pathCount,
                     std::span<const Path> paths);
std::string nodesJson(const Model& model, std::span<const NodeId> nodes);
std::string jsonString(std::string_view bytes);

} // namespace opscope
