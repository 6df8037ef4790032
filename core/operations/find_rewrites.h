#pragma once

#include "core/match/matches.h"
#include "core/operations/with_warnings.h"
#include "core/query/library.h"
#include "core/transform/rewrite.h"

namespace opscope {

/// Where the first pass of a rewrite would apply. The warnings tell what the rule passes over, and what its
/// search could not have. Of the options only `freezesInputs` counts.
WithWarnings<Matches> findRewrites(const ModelPtr& model, const Query& rule,
                                   const RewriteOptions& options = {}, const Control& control = {});

/// The patterns of a library that are rules. Each has a title, which is its name if the file gives none.
std::vector<QueryFile> rulesAmong(std::span<const LibraryPattern> library);

} // namespace opscope
