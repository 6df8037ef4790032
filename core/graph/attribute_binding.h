#pragma once

#include "core/graph/model.h"

namespace opscope {

/// The attribute that holds the value of another, and where it is written.
struct BoundAttribute {
    /// Null if no call gives one and there is no default.
    const Attribute* attribute = nullptr;
    /// The node that has it, or else the function whose default it is.
    NodeId node;
    GraphId function;
};

/// In a function, an attribute of `node` may refer to an attribute of the call, which may refer further.
/// `calls` lead to the node's function, outermost first. An attribute that is no reference is bound to
/// itself.
BoundAttribute bindAttribute(const Model& model, NodeId node, const Attribute& attribute,
                             std::span<const NodeId> calls);

} // namespace opscope
