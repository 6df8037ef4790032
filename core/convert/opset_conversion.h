#pragma once

#include "core/base/control.h"
#include "core/io/blueprint.h"

namespace opscope {

struct OpsetConversion {
    Blueprint blueprint;
    /// Those whose operator has another schema at the new opset.
    std::vector<NodeId> affected;
    /// How many of them have to be written differently.
    std::size_t rewritten = 0;
    /// Constants that have become attributes, and may have no reader left.
    std::vector<ValueId> absorbed;
    std::vector<std::string> warnings;
};

/// Converts the nodes of ONNX's own domain in all graphs and functions, and keeps all else. An error names
/// the node that cannot be converted.
Result<OpsetConversion> convertOpset(const ModelPtr& model, std::int64_t opset, const Control& control);

} // namespace opscope
