#pragma once

#include "core/base/control.h"
#include "core/base/result.h"
#include "core/layout/dot_request.h"
#include "core/layout/geometry.h"

namespace opscope {

/// Gets dot's answers, the earlier requests first. It calls `deliver` for each, in any order, on the calling
/// thread.
using DotSolver =
    std::function<Result<void>(std::span<const DotRequest* const> requests,
                               const std::function<void(std::size_t request, const DotReply&)>& deliver)>;

/// The same sketch always gives the same geometry. If that takes long, `preview` gets the part around the
/// urgent box first, and more as it comes.
Result<Geometry> layOut(const Sketch& sketch, const DotSolver& solve, const Control& control = {},
                        const std::function<void(Geometry)>& preview = {});

} // namespace opscope
