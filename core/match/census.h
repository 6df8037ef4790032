#pragma once

#include "core/analysis/analyses.h"
#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/query/library.h"

namespace opscope {

/// How often a library pattern occurs in a model.
struct Tally {
    /// Matches, or nodes for a walk or a search.
    std::size_t count = 0;
    /// Empty if the count is complete.
    std::string whyIncomplete;
};

/// An error if the file is no query, with the line and column.
Result<Tally> tallyOf(const Model& model, const LibraryPattern& pattern, const Control& control = {});
Result<Tally> tallyOf(const AnalysesPtr& analyses, const LibraryPattern& pattern,
                      const Control& control = {});

} // namespace opscope
