#pragma once

#include "core/rules/application.h"

namespace opscope {

/// What an Einsum's equation says of its operands' sizes.
struct EinsumSizes {
    /// One for each letter, and for each axis of the ellipsis.
    Sizes ofIndices;
    Sizes ofOutput;
};

EinsumSizes einsumSizes(Application& in);

} // namespace opscope
