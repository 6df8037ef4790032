#pragma once

#include "core/view/saved_view.h"
#include "ui/document/navigator.h"

/// Between a saved view and the ids of one revision. These calls may take long, and run on any thread.
namespace opscope {

/// The part of a view that speaks of a model's nodes and groups, but for the retouches.
struct ViewState {
    ViewSettings settings;
    /// These two are of the outline that the settings show.
    std::vector<Item> selection;
    Navigator::Viewpoint viewpoint;
};

/// Fills those parts of `view` in.
void noteState(const Revision& revision, const ViewState& state, const std::optional<Pick>& pick,
               SavedView& view);

ViewState stateIn(const Revision& revision, const SavedView& view, Missing& missing, const Control& control);

/// The match or path between the same nodes, whatever its number now is.
std::optional<Pick> pickIn(const Revision& revision, const Answer& answer, const SavedView::Pick& saved,
                           Missing& missing, const Control& control);

/// Those of the view's sizes and types that the model has a use for.
Given givenIn(const ModelPtr& model, const SavedView& view, Missing& missing, const Control& control);

/// The pins whose queries can be read.
std::vector<Pin> pinsIn(const SavedView& view, Missing& missing);

} // namespace opscope
