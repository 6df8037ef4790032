#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"

namespace opscope {

/// Where one size of a value comes from, or where it was lost.
struct SizeOrigin {
    /// A place where a size is made, changed or lost.
    struct Step {
        /// None for an input or a weight.
        NodeId node;
        ValueId value;
        /// "past + seq", or "?".
        std::string size;
        /// What follows the name of the node or value in a sentence: "has it on axis 0".
        std::string remark;
        /// It depends on no other step.
        bool isSource = false;
    };

    ValueId value;
    std::size_t axis = 0;
    bool isKnown = false;
    /// Sources first. For an unknown size there is one: the first place that lost it.
    std::vector<Step> steps;
    /// All that the size passes through, the steps included.
    std::vector<NodeId> nodes;
    std::vector<ValueId> values;
};

/// The value must have the axis. If its rank is unknown, any axis tells where that was lost. In a function it
/// is about the last call.
Result<SizeOrigin> originOf(const Model& model, ValueId value, std::size_t axis, const Control& control = {});

} // namespace opscope
