#pragma once

#include "core/graph/model.h"

namespace opscope {

class TypeOracle;

/// What is known of a value without running the model.
struct Known {
    ValueType type;
    /// For a tensor small enough to be about shapes.
    std::optional<std::vector<double>> elements;
};

/// With the elements of a small constant. This may read from disk.
Known knownOf(const Value& value);

/// Rounds toward zero, and takes what is too large for the largest.
std::int64_t toInteger(double number);

/// Runs the inference function of one node at a time, on inputs of the caller's choosing.
class NodeInference {
public:
    explicit NodeInference(const Model& model);
    ~NodeInference();

    /// A type for each output, as far as ONNX can tell, or what it has against the inputs. An empty slot is
    /// null. `calls` lead to the node's function, outermost first. `asType` names a standard operator to take
    /// the node for.
    Result<std::vector<ValueType>> infer(const Node& node, std::span<const Known* const> inputs,
                                         std::span<const NodeId> calls = {}, const std::string& asType = {});

private:
    const Model& model_;
    std::unique_ptr<TypeOracle> oracle_;
};

} // namespace opscope
