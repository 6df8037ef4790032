#include "ui/document/view_request.h"

namespace opscope {
namespace {

View withFoldsOf(View overview, const Outline& modules, const Folding& folds) {
    const Outline& outline = *overview.outline;
    for (const GroupId id : outline.groupsIn(Outline::rootOf(overview.graph))) {
        if (!modules.has(id))
            continue;
        overview.folding.set(id, folds[id]);
        for (GroupId outer = outline[id].parent; folds[id] == Fold::Open && outer && !modules.has(outer);
             outer = outline[outer].parent)
            overview.folding.set(outer, Fold::Flat);
    }
    return overview;
}

} // namespace

Result<View> ViewRequest::resolve(const PageFitter& fitter) const {
    const Revision& revision = *fitter.revision;
    View resolved = view;
    if (!blocks.isEmpty() && plan != Plan::Overview) {
        resolved.outline = revision.architecture.outlineWith(*revision.model, blocks, {fitter.stop});
        resolved.folding.closeBlocks(*resolved.outline, revision.outline);
    }
    if (plan == Plan::Nothing)
        return resolved;
    // So many operators make no picture that shows all and fits.
    constexpr std::uint32_t mostOnAPage = 100;
    if (plan == Plan::OverviewIfTooLarge &&
        revision.outline[Outline::rootOf(view.graph)].operatorCount <= mostOnAPage) {
        const Result<Fit> fit = fitter.fit(resolved, page);
        if (!fit)
            return errorOf(fit);
        if (fit->fits)
            return resolved;
    }
    return fitter.overview(Outline::rootOf(view.graph), page).map([&](const View& overview) {
        return keptFolds ? withFoldsOf(overview, revision.outline, *keptFolds) : overview;
    });
}

} // namespace opscope
