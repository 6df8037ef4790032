#pragma once

#include "core/base/control.h"
#include "core/graph/tensor.h"

namespace opscope {

/// Of a tensor's numbers: for complex ones of their magnitudes, and for strings of their lengths in bytes.
struct Statistics {
    std::uint64_t count = 0;
    std::uint64_t zeros = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    /// These are of the finite numbers, and mean nothing if there are none.
    double minimum = 0;
    double maximum = 0;
    double mean = 0;
    double deviation = 0;
    /// Equal steps from the minimum to the maximum. Where integers span few values, each has its own.
    std::vector<std::uint64_t> histogram;

    std::uint64_t finite() const { return count - nans - infinities; }
};

/// Goes through the tensor twice, a piece at a time.
Result<Statistics> statisticsOf(const Tensor& tensor, const Control& control = {});

} // namespace opscope
