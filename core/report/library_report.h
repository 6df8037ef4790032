#pragma once

#include "core/match/census.h"

/// The pattern library as the command line prints it. A census has a tally for each pattern.
namespace opscope {

std::string libraryText(std::span<const LibraryPattern> library);
std::string censusText(const Model& model, std::span<const LibraryPattern> library,
                       std::span<const Result<Tally>> tallies);

/// "1,203", "250,000+" if there are more, or "error".
std::string tallyText(const Result<Tally>& tally);

} // namespace opscope
