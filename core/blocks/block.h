#pragma once

#include "core/graph/model.h"

namespace opscope {

/// What a block does in an architecture.
enum class BlockRole : std::uint8_t {
    Other,
    Attention,
    Linear,
    Convolution,
    Norm,
    Activation,
    Rotation,
    Quantization,
    /// An instance of a Repeat.
    Repetition,
};

/// Nodes of one graph that may be drawn as one box.
struct Block {
    std::string title;
    /// What a summary calls it; empty if that names its operators.
    std::string_view term;
    BlockRole role = BlockRole::Other;
    std::vector<NodeId> nodes;
};

} // namespace opscope
