#pragma once

#include "core/graph/model.h"

namespace opscope {

/// What a box's header is coloured by.
enum class Family : std::uint8_t {
    Layer,
    Activation,
    Normalization,
    Pooling,
    Math,
    Movement,
    Shape,
    Quantization,
    Control,
    Custom
};

constexpr std::size_t familyCount = 10;

/// Goes by the type's name, so that a vendor's FastGelu is an activation too.
Family familyOf(const Operator& op);

} // namespace opscope
