#pragma once

#include "core/graph/new_node.h"

#include <map>
#include <set>

namespace opscope {

/// An initializer whose elements are in memory.
struct NewWeight {
    std::string name;
    Tensor tensor;
};

struct TypedValue {
    ValueId value;
    ValueType type;
};

/// A new node that is a whole message already, with its bodies, and that reads and writes values by name.
struct EncodedNode {
    std::string message;
    /// The source's node that it is another form of, if any.
    NodeId origin;
};

/// The nodes of a graph that differs from the source's.
struct GraphPlan {
    /// Clones and new nodes, producers first.
    std::vector<std::variant<NodeId, NewNode, EncodedNode>> steps;
    std::vector<NewWeight> weights;
    /// Types to store where the source stores none.
    std::vector<TypedValue> declarations;
    /// Added where the domain is not imported yet. Several imports of one of these become one.
    OpsetImports imports;
};

/// What surrounds the main graph's nodes when they are only a part of the source.
struct Boundary {
    std::vector<TypedValue> inputs;
    std::vector<TypedValue> outputs;
    std::vector<ValueId> weights;
    /// The local functions that it calls.
    std::set<GraphId> functions;
    /// For a function whose nodes are lifted into the main graph, the call that gives their attributes.
    std::map<GraphId, NodeId> calls;
    /// The annotations of its values, each by its graph and its place there.
    std::vector<std::pair<GraphId, std::size_t>> annotations;
    /// For an input or output that a new node joins to its value, the name that callers use.
    std::map<ValueId, std::string> outerNames;
};

/// A model, told by how it differs from a source. A clone keeps every field of its node, known or not, and is
/// reconnected by value and not by name. With nothing but `source` set, this is the source, sorted.
struct Blueprint {
    ModelPtr source;
    /// A graph without a plan keeps its nodes.
    std::map<GraphId, GraphPlan> plans;
    std::optional<Boundary> boundary;

    /// Whatever read the first value reads the second, or an empty slot. No entry leads to another.
    std::map<ValueId, ValueId> readAs;
    std::map<ValueId, std::string> valueNames;
    /// What a clone calls an output whose name has gone to another node.
    std::map<ValueId, std::string> spareNames;
    std::map<NodeId, std::string> nodeNames;
    /// Their initializers and stored types are left out.
    std::set<ValueId> droppedValues;
    std::set<GraphId> droppedFunctions;
    /// The main graph's initializers are no longer listed as inputs, where the IR version allows that.
    bool freezesInputs = false;
    /// A clone's attribute, by name, is set or else removed.
    std::map<NodeId, std::map<std::string, std::optional<NewAttribute>>> attributes;
    /// Other elements for initializers and the outputs of Constants. Those on disk stay there.
    std::map<ValueId, Tensor> tensors;
    /// In place of the types that the source stores.
    std::map<ValueId, ValueType> types;
    /// In place of those of the main graph.
    std::optional<std::vector<TypedValue>> outputs;
    /// The version of ONNX's own domain, in the model and its functions; 0 leaves each as it is.
    std::int64_t opset = 0;

    const std::string& nameOf(ValueId id) const {
        const auto renamed = valueNames.find(id);
        return renamed == valueNames.end() ? (*source)[id].name : renamed->second;
    }

    /// What callers call an input or an output.
    const std::string& portNameOf(ValueId id) const {
        return boundary && boundary->outerNames.contains(id) ? boundary->outerNames.at(id) : nameOf(id);
    }
};

} // namespace opscope
