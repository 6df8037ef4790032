#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"

#include <map>

namespace opscope {

/// Sizes for the free dimensions of a model's inputs, by the names that freeDimensions() gives.
using DimensionSizes = std::map<std::string, std::int64_t>;

/// Each symbol in the inputs' shapes, and "input[axis]" for a dimension that has neither size nor symbol.
std::vector<std::string> freeDimensions(const Model& model);

/// Why a node's multiply-adds are unknown.
enum class Gap : std::uint8_t { None, Shape, Operator, Repeats };

/// What each node of a model reads and computes, for one size of its inputs.
struct Costs {
    /// One visit to a node. A node in a function has a run for each call. The runs in a body or function
    /// follow the run of the node that owns or calls it.
    struct Run {
        NodeId node;
        /// The run of the call or of the body's owner; noIndex in the main graph.
        std::uint32_t parent = noIndex;
        /// Over all the iterations of the loops around it, and without those of the runs below it.
        double multiplyAdds = 0;
        Gap gap = Gap::None;
        /// Whether it only casts or reshapes its weights. They then count for it only if no other node reads
        /// them.
        bool handsOn = false;
    };

    ModelPtr model;
    std::vector<Run> runs;
    /// By run: the constants that it reads, also through casts, transposes and dequantization.
    Adjacency<ValueId> weights;
    /// By value index; for the values of a function, in its last call.
    std::vector<ValueType> types;
};

/// Follows sizes from the inputs through the model. The only error is being cancelled.
Result<Costs> costsOf(const ModelPtr& model, const DimensionSizes& sizes = {}, const Control& control = {});

} // namespace opscope
