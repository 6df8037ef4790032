#pragma once

#include "core/graph/model.h"

/// A node that is yet to be added to a model, which is called its source.
namespace opscope {

/// A value of the source model, or the name of a new one. The empty name is an empty slot.
using Operand = std::variant<std::string, ValueId>;

struct NewAttribute {
    /// An attribute of a source node, whatever it holds.
    struct Copy {
        NodeId node;
        std::string name;
    };

    std::string name;
    std::variant<std::int64_t, double, std::string, std::vector<std::int64_t>, std::vector<double>,
                 std::vector<std::string>, Tensor, Copy>
        value;
};

struct NewNode {
    std::string domain;
    std::string type;
    std::string name;
    std::vector<Operand> inputs;
    std::vector<Operand> outputs;
    std::vector<NewAttribute> attributes;
    /// The source node whose metadata, and so whose scope, it takes on.
    NodeId replaces;
};

} // namespace opscope
