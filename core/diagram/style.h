#pragma once

#include "core/layout/geometry.h"

namespace opscope {

/// How a diagram is drawn, as far as that changes its layout.
struct Style {
    Flow flow = Flow::TopDown;
    bool showsNames = true;
    bool showsShapes = true;
    bool showsAttributes = false;
    /// The constants that a node reads.
    bool showsWeights = true;
    /// For a paper: no node or value has the name that its exporter gave it.
    bool isClean = false;

    bool namesNodes() const { return showsNames && !isClean; }
    bool operator==(const Style&) const = default;
};

/// What sets an answer off, beside its rings.
struct Adornments {
    bool hasBadges = true;
    bool hasDimming = true;
    bool hasHalos = true;

    bool operator==(const Adornments&) const = default;
};

} // namespace opscope
