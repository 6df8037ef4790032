#pragma once

#include "core/base/control.h"
#include "core/graph/new_node.h"

#include <unordered_map>

namespace opscope {

struct Fact;

/// Asks ONNX about one node at a time, by making a model of that node alone. The model has none of the node's
/// names, so each layer of a network asks the same questions, and a verdict is remembered. The error is of
/// the kind Unanswered if ONNX crashed or did not finish; such a question is asked again.
class NodeProbe {
public:
    /// A type for each output, as far as ONNX can tell, or what it has against the node.
    using Types = Result<std::vector<ValueType>>;

    struct NewInput {
        bool isPresent = true;
        ValueType type;
        std::shared_ptr<const Tensor> constant;
    };

    explicit NodeProbe(const Model& model, Control control = {})
        : model_(model), control_(std::move(control)) {}

    /// Shows a node of the model to ONNX's checker, with empty bodies.
    Result<void> check(const Node& node, std::int64_t opset);

    /// Infers for a node of the model, on inputs of the caller's choosing. An empty slot is null. `calls`
    /// lead to the node's function, outermost first.
    Types infer(const Node& node, std::span<Fact* const> inputs, std::span<const NodeId> calls);

    /// Does both for a node that is yet to be made. It needs a schema.
    Types judge(const NewNode& node, std::span<const NewInput> inputs, std::int64_t opset);

private:
    class Question;

    Types ask(const Question& question);

    const Model& model_;
    Control control_;
    std::unordered_map<std::string, Types> verdicts_;
};

} // namespace opscope
