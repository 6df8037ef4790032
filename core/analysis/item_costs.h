#pragma once

#include "core/measure/costs.h"

namespace opscope {

/// Costs node by node and value by value. What is not known in full is absent, never a partial sum.
struct ItemCosts {
    /// By node index, with the node's bodies and function, and over all calls of the function that it is in.
    /// A weight counts once for each node that reads it.
    std::vector<std::optional<double>> parameters;
    std::vector<std::optional<double>> multiplyAdds;
    /// By value index.
    std::vector<std::optional<std::uint64_t>> bytes;
};

ItemCosts itemCostsOf(const Costs& costs);

} // namespace opscope
