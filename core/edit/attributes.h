#pragma once

#include "core/base/result.h"
#include "core/graph/model.h"

namespace opscope {

/// An attribute that SetAttribute can give a node. Its texts are as that edit takes them.
struct SettableAttribute {
    std::string name;
    /// "a list of whole numbers"
    std::string kind;
    /// Each is empty if there is none.
    std::string value;
    std::string byDefault;
    /// The only values that it takes, if it is such an attribute.
    std::vector<std::string> choices;
};

/// By name: those of its schema, and those that it has.
std::vector<SettableAttribute> settableAttributes(const Model& model, NodeId node);

/// An error if an attribute that takes one of a few words has another.
Result<void> checkChoices(const Node& node, std::int64_t opset);

} // namespace opscope
