#pragma once

#include "core/base/result.h"
#include "core/diagram/architecture.h"
#include "core/diagram/diagram.h"

namespace opscope {

/// How the picture of a view lies on its page.
struct Fit {
    bool fits = false;
    /// The most wires that lead from one column to the next.
    std::size_t cutWires = 0;
};

/// It fails if the layout does, or is cancelled.
using FitTest = std::function<Result<Fit>(const View& view)>;

/// With the groups of an overview of `root`, all of them flat.
View unplannedOverview(const Model& model, const Architecture& architecture, GroupId root, Extent page,
                       std::uint32_t coarseness);

/// All of the group `root`, which may be that of a whole graph, for one page. It opens as much as fits, what
/// holds the most operators first. If nothing fits, it is as small as it can be.
Result<View> planOverview(const Model& model, const Architecture& architecture, GroupId root, Extent page,
                          const FitTest& fits);

} // namespace opscope
