#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/measure/amount.h"

namespace opscope {

/// Why a node's multiply-adds are unknown.
enum class Gap : std::uint8_t { None, Shape, Operator, Repeats };

/// What each node of a model reads and computes.
struct Costs {
    /// One visit to a node. A node in a function has a run for each call. The runs in a body or function
    /// follow the run of the node that owns or calls it.
    struct Run {
        NodeId node;
        /// The run of the call or of the body's owner; noIndex in the main graph.
        std::uint32_t parent = noIndex;
        /// Over all the iterations of the loops around it, and without those of the runs below it.
        Size multiplyAdds = 0;
        /// Its place in `liveBytes`; noIndex if it never runs.
        std::uint32_t live = noIndex;
        Gap gap = Gap::None;
        /// Whether it only casts or reshapes its weights. They then count for it only if no other node reads
        /// them.
        bool handsOn = false;
    };

    ModelPtr model;
    std::vector<Run> runs;
    /// By run: the constants that it reads, also through casts, transposes and dequantization.
    Adjacency<ValueId> weights;
    /// By value index: how many learned numbers a constant holds. Shapes, indices, masks and lone scalars
    /// hold none.
    std::vector<Size> parameters;
    /// Each amount that the activations take together while some node runs. An activation is a value that is
    /// no constant and no converted weight. It lives from when it is made until its last reader has run.
    std::vector<Amount> liveBytes;
};

/// At the sizes that the model's types were inferred for. The only error is being cancelled.
Result<Costs> costsOf(const ModelPtr& model, const Control& control = {});

} // namespace opscope
