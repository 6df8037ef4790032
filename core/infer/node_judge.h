#pragma once

#include "core/io/blueprint.h"

namespace opscope {

class TypeOracle;

/// Asks ONNX about new nodes, one at a time, and remembers its answers.
class NodeJudge {
public:
    struct Input {
        bool isPresent = true;
        ValueType type;
        std::shared_ptr<const Tensor> constant;
    };

    explicit NodeJudge(const Model& source);
    ~NodeJudge();

    /// The types of its outputs as far as they can be inferred, or why the node is wrong. It needs a schema.
    Result<std::vector<ValueType>> judge(const NewNode& node, std::span<const Input> inputs,
                                         std::int64_t opset);

private:
    const Model& source_;
    std::unique_ptr<TypeOracle> oracle_;
};

} // namespace opscope
