#pragma once

#include "ui/render/overview_fit.h"

namespace opscope {

/// All that a layout follows from. Some of it is too slow to work out on the UI thread.
struct ViewRequest {
    enum class Plan : std::uint8_t { Nothing, OverviewIfTooLarge, Overview };

    /// Whether the view that is laid out may be another than `view`.
    bool isUnresolved() const { return plan != Plan::Nothing || !blocks.isEmpty(); }
    /// It waits for layouts.
    Result<View> resolve(const PageFitter& fitter) const;

    View view;
    Style style;
    /// Those that the view has no groups for yet.
    BlockChoice blocks;
    Plan plan = Plan::Nothing;
    Extent page;
    /// How the user had folded the modules of the overview, before the model was edited or read again.
    std::optional<Folding> keptFolds;

    bool operator==(const ViewRequest&) const = default;
};

} // namespace opscope
