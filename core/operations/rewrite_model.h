#pragma once

#include "core/edit/edit.h"
#include "core/match/matches.h"
#include "core/operations/with_warnings.h"
#include "core/query/library.h"

namespace opscope {

/// A rewrite that is not written yet: saveModel() takes `model`.
struct RewrittenModel : Edited {
    /// "Replaced 12 matches: from 1,183 nodes to 1,099"
    std::string summary;
    /// A place was passed over because it reads an initializer that may change, and inputs were not frozen.
    bool freezingMayHelp = false;
};

/// The warnings are about unknown operator types, with ranges in `edit.rule`, and then those of the rewrite.
WithWarnings<RewrittenModel> rewriteModel(const ModelPtr& model, const Edit& edit,
                                          const Control& control = {});

/// Where the first pass of a rewrite would apply. The warnings tell what the rule passes over, and what its
/// search could not have. Of the options only `freezesInputs` counts.
WithWarnings<Matches> findRewrites(const ModelPtr& model, const Query& rule,
                                   const RewriteOptions& options = {}, const Control& control = {});

/// The patterns of a library that are rules. Each has a title, which is its name if the file gives none.
std::vector<QueryFile> rulesAmong(std::span<const LibraryPattern> library);

} // namespace opscope
