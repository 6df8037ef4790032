#pragma once

#include "core/measure/costs.h"

namespace opscope {

/// Costs node by node. What is not known in full is unknown, never a partial sum.
struct ItemCosts {
    /// By node index, with the node's bodies and function, and over all calls of the function that it is in.
    /// A weight counts once for each node that reads it.
    Sizes parameters;
    Sizes multiplyAdds;
};

ItemCosts itemCostsOf(const Costs& costs);

} // namespace opscope
