#pragma once

#include "core/explain/explain.h"
#include "core/match/census.h"

/// The JSON of the command line, each on one line and valid UTF-8. docs/command-line.md lists the keys.
namespace opscope {

/// `pathCount` and `paths` are used only for a walk.
std::string answerJson(const Answer& answer, std::string_view query, const BigCount& pathCount = 0,
                       std::span<const Path> paths = {});
std::string explanationJson(const Answer& answer, std::string_view query, const Explanation& explanation);
std::string libraryJson(std::span<const LibraryPattern> library);
std::string censusJson(const Model& model, std::span<const LibraryPattern> library,
                       std::span<const Result<Tally>> tallies);
std::string nodesJson(const Model& model, std::span<const NodeId> nodes);
std::string jsonString(std::string_view bytes);

} // namespace opscope
