#pragma once

#include "core/match/census.h"

namespace opscope {

struct CensusOptions {
    /// Called on the working thread as each pattern is counted, with its place in the library.
    std::function<void(std::size_t place, const Result<Tally>& tally)> onTally;
};

/// A tally for each pattern, or the reason why it has none. The only error of the whole is being cancelled.
Result<std::vector<Result<Tally>>> takeCensus(const AnalysesPtr& analyses,
                                              std::span<const LibraryPattern> library,
                                              const CensusOptions& options = {}, const Control& control = {});

} // namespace opscope
