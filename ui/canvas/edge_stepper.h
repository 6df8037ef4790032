#pragma once

#include "ui/render/scene.h"

namespace opscope {

enum class EdgeStep : std::uint8_t { Downstream, Upstream, NextBranch, PreviousBranch };

/// Moves from box to box along a scene's links, and remembers the last one that it took.
class EdgeStepper {
public:
    /// The box that a step from `item` leads to; noIndex if there is none. A step back undoes a step, and the
    /// branches are the other boxes that the last step could have led to.
    std::uint32_t step(const Scene& scene, const Item& item, EdgeStep step);
    /// For a new scene.
    void forget() { *this = {}; }

private:
    std::uint32_t from_ = noIndex;
    std::uint32_t at_ = noIndex;
    bool wentDownstream_ = true;
};

} // namespace opscope
