#include "core/graph/shape_arithmetic.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

bool canComputeShapes(const Operator& op) {
    static const std::set<std::string_view> types{
        "Abs",       "Add",       "And",        "Cast",    "Ceil",    "Clip",     "Concat", "ConstantOfShape",
        "Div",       "Equal",     "Floor",      "Gather",  "Greater", "Identity", "Less",   "Max",
        "Min",       "Mod",       "Mul",        "Neg",     "Not",     "Or",       "Pow",    "Reciprocal",
        "ReduceMax", "ReduceMin", "ReduceProd", "Reshape", "Slice",   "Split",    "Sqrt",   "Squeeze",
        "Sub",       "Transpose", "Unsqueeze",  "Where"};
    return op.domain.empty() && types.contains(op.type);
}

/// Whether a type leaves room for a few numbers at most.
bool mayBeSmall(const ValueType& type) {
    constexpr double mostNumbers = 64;
    if (!type.shape)
        return true;
    double count = 1;
    for (const Dimension& dimension : *type.shape) {
        if (dimension.size < 0 && (type.shape->size() > 1 || type.element != ElementType::Int64))
            return false;
        count *= static_cast<double>(std::max<std::int64_t>(dimension.size, 1));
    }
    return count <= mostNumbers;
}

bool isShapeStep(const Model& model, const Node& node, const std::vector<bool>& marked) {
    bool fromShape = false;
    for (const ValueId id : node.inputs) {
        if (!id)
            continue;
        const Value& input = model[id];
        const bool computed = input.producer && marked[input.producer.index];
        if (!computed && !(input.isConstant && mayBeSmall(input.type)))
            return false;
        fromShape = fromShape || computed;
    }
    const ValueType& result = model[node.outputs.front()].type;
    // ConstantOfShape turns a shape into data, unless it makes another short list of integers.
    if (node.type() == "ConstantOfShape")
        return result.element == ElementType::Int64 && result.shape && result.shape->size() == 1 &&
               (result.shape->front().size >= 0 || !fromShape) && mayBeSmall(result);
    return mayBeSmall(result) && (fromShape || result.element == ElementType::Int64);
}

} // namespace

std::vector<bool> findShapeArithmetic(const Model& model, bool withOutputs) {
    std::vector<bool> eligible;
    std::vector<bool> readsShape;
    for (const auto& op : model.operators) {
        eligible.push_back(canComputeShapes(*op));
        readsShape.push_back(op->domain.empty() && (op->type == "Shape" || op->type == "Size"));
    }
    const auto isInner = [&](ValueId output) {
        return output && (withOutputs || !model[output].isGraphOutput);
    };
    std::vector<bool> marked(model.nodes.size());
    for (const Graph& graph : model.graphs) {
        for (const NodeId id : graph.sorted) {
            const Node& node = model[id];
            const std::uint32_t op = node.op->index;
            marked[id.index] = (readsShape[op] || eligible[op]) && !node.outputs.empty() &&
                               std::ranges::all_of(node.outputs, isInner) &&
                               (readsShape[op] || isShapeStep(model, node, marked));
        }
    }
    return marked;
}

std::vector<bool> findConstantDerived(const Model& model) {
    std::vector<bool> derived(model.nodes.size());
    const auto isFixed = [&](ValueId id) {
        return !id || model[id].isConstant || (model[id].producer && derived[model[id].producer.index]);
    };
    for (const Graph& graph : model.graphs) {
        for (const NodeId id : graph.sorted) {
            const Node& node = model[id];
            derived[id.index] =
                node.op->isConstant || (!node.inputs.empty() && std::ranges::all_of(node.inputs, isFixed));
        }
    }
    return derived;
}

} // namespace opscope
