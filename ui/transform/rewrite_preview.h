#pragma once

#include "core/layout/layout_engine.h"
#include "core/match/matches.h"
#include "core/query/syntax.h"
#include "ui/document/revisions.h"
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
    /// The edit that replaces just this match; nothing if it cannot be, for the reason in `fault`.
    std::optional<PreparedEdit> rewritten;
    /// The nodes of its revision that stand where the match was.
    std::vector<Item> place;
    std::string fault;
};

/// Blocks. An error is one of the layout; the rewrite's own is in the preview.
Result<RewritePreview> previewRewrite(const PreparedEdit::Base& base, const Query& rule, const Match& match,
                                      const Edit& edit, LayoutEngine& engine, const Control& control);

} // namespace opscope
