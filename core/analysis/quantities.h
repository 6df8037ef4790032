#pragma once

#include "core/analysis/fields.h"
#include "core/measure/totals.h"

namespace opscope {

/// Something that adds up over nodes, so that boxes and groups can be shaded by it. A field offers one in its
/// traits.
struct Quantity {
    /// Settings store it, so it never changes.
    std::string_view id;
    std::string_view title;
    /// The long part of the work, which belongs on another thread.
    Preparation prepare = nullptr;
    /// One amount for each of `count` sets; `setOf` has a set or noIndex for each node. It never waits: until
    /// the quantity is prepared, each amount is unknown.
    std::vector<Amount> (*sums)(const Analyses& analyses, std::span<const std::uint32_t> setOf,
                                std::size_t count) = nullptr;
    /// "25.6 M", "≥ 102.4 MB", "unknown"
    std::string (*text)(const Amount& amount) = nullptr;
};

/// Those of all fields, in the fields' order.
std::vector<const Quantity*> quantities();

/// Null if none has this id.
const Quantity* findQuantity(std::string_view id);

} // namespace opscope
