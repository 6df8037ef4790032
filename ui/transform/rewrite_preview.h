#pragma once

#include "core/match/matches.h"
#include "core/transform/rewrite.h"
#include "ui/jobs/layout_engine.h"
#include "ui/render/overlay.h"

namespace opscope {

/// One match before and after its rewrite.
struct RewritePreview {
    struct Side {
        /// Null if nothing is left to draw.
        ScenePtr scene;
        Overlay overlay;
    };

    Side before;
    Side after;
    /// The whole model with just this match replaced; null if it cannot be, for the reason in `fault`.
    RevisionPtr rewritten;
    /// The nodes of `rewritten` that stand where the match was.
    std::vector<Item> place;
    std::string fault;
};

/// Blocks. An error is one of the layout; the rewrite's own is in the preview.
Result<RewritePreview> previewRewrite(const RevisionPtr& revision, const Query& rule, const Match& match,
                                      bool freezesInputs, LayoutEngine& engine, const Control& control);

} // namespace opscope
