#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/onnx/messages.h"

namespace opscope {

/// A node is converted alone, as a graph that has none of the model's names, so that all like nodes are one
/// question. Its inputs are "i0", "i1" and so on, and its outputs "o0", "o1". The small constants among the
/// inputs are initializers.

/// What stands for a lone node at the other opset, producers first.
using Conversion = Result<std::vector<onnx::NodeProto>>;

struct OpsetStep {
    std::int64_t from = 0;
    std::int64_t to = 0;

    /// Whether one of the two is before `opset`, and the other is not.
    bool crosses(std::int64_t opset) const { return (from < opset) != (to < opset); }
};

/// By ONNX's version converter: one for each graph. An error of the whole means that ONNX gave no verdict.
Result<std::vector<Conversion>> convertByOnnx(std::span<const onnx::GraphProto> lone, OpsetStep step,
                                              const Control& control);

/// Likewise, and also where the converter knows only the way up: a node is the same at an older opset if that
/// way leaves it as it is.
Result<std::vector<Conversion>> convertEitherWay(std::span<const onnx::GraphProto> lone, OpsetStep step,
                                                 const Control& control);

/// Whatever the order of their attributes.
bool isSameNode(const onnx::NodeProto& one, const onnx::NodeProto& other);
bool isSameAttribute(const onnx::AttributeProto& one, const onnx::AttributeProto& other);

/// Takes out the attributes that the operator lacks at `step.to`, as far as they ask for what it did before
/// it had them.
void dropNeedlessAttributes(onnx::NodeProto& node, OpsetStep step);

/// For the operators that ONNX's converter gets wrong; nothing for the others.
std::optional<Conversion> convertByOwnRule(const onnx::GraphProto& lone, OpsetStep step);

/// Adds what ONNX's converter leaves out.
Conversion completeConversion(const onnx::GraphProto& lone, OpsetStep step,
                              std::vector<onnx::NodeProto> nodes);

onnx::NodeProto constantNode(const std::string& output, const onnx::TensorProto& tensor);

} // namespace opscope
