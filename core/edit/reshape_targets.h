#pragma once

#include "core/base/result.h"

#include <vector>

namespace opscope {

/// An exporter writes the sizes of its example input into the targets of Reshapes. This works out what such a
/// target has to be once an input has another size.

using Extents = std::vector<std::int64_t>;

/// One Reshape, at some numbers for all free sizes.
struct ReshapeAtSizes {
    Extents inputBefore;
    Extents outputBefore;
    Extents input;
    Extents target;
    bool allowsZero = false;
};

struct SizeChange {
    /// Each size of the model's inputs that was a number, and the number that stands for it now.
    std::vector<std::pair<std::int64_t, std::int64_t>> numbers;
    bool hadFreeSizes = false;
    /// A number then holds only for this trial, and cannot be written into a target.
    bool hasFreeSizes = false;
};

/// The target as it is if it still holds. An error is a clause that says why none can be told.
Result<Extents> mendedTarget(const ReshapeAtSizes& reshape, const SizeChange& change);

} // namespace opscope
