#include "core/operations/take_census.h"

namespace opscope {

Result<std::vector<Result<Tally>>> takeCensus(const AnalysesPtr& analyses,
                                              std::span<const LibraryPattern> library,
                                              const CensusOptions& options, const Control& control) {
    std::vector<Result<Tally>> tallies;
    for (const LibraryPattern& pattern : library) {
        tallies.push_back(tallyOf(analyses, pattern, control));
        if (control.stopped())
            return cancelled();
        if (options.onTally)
            options.onTally(tallies.size() - 1, tallies.back());
    }
    return tallies;
}

} // namespace opscope
