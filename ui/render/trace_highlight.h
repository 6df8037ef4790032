#pragma once

#include "core/trace/trace.h"
#include "ui/render/colouring.h"

namespace opscope {

/// A blue, far from the red of dead branches.
constexpr Ink foundInk = paletteInk(4);

/// One step of a search: the current node, the path or match so far, dead branches and what has been found.
Layer layerOf(const Trace& trace, std::size_t place);

} // namespace opscope
