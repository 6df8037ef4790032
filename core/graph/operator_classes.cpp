#include "core/graph/operator_classes.h"

#include <algorithm>
#include <array>
#include <map>

namespace opscope {
namespace {

constexpr auto computingTypes =
    std::to_array<std::string_view>({"Attention", "Conv", "ConvTranspose", "Gemm", "MatMul"});
constexpr auto passiveTypes = std::to_array<std::string_view>(
    {"CenterCropPad", "Compress",     "Concat",         "DepthToSpace", "Dropout",       "Expand",
     "Flatten",       "Gather",       "GatherElements", "GatherND",     "GlobalMaxPool", "Identity",
     "MaxPool",       "MaxRoiPool",   "MaxUnpool",      "Pad",          "Reshape",       "ReverseSequence",
     "Slice",         "SpaceToDepth", "Split",          "Squeeze",      "Tile",          "Transpose",
     "Trilu",         "Unsqueeze"});
constexpr auto activationTypes = std::to_array<std::string_view>(
    {"BiasGelu",  "Celu",      "Clip",     "Elu",      "FastGelu",  "Gelu", "HardSigmoid",
     "HardSwish", "LeakyRelu", "Mish",     "PRelu",    "QuickGelu", "Relu", "Selu",
     "Shrink",    "Sigmoid",   "Softplus", "Softsign", "Swish",     "Tanh", "ThresholdedRelu"});
constexpr auto elementwiseTypes = std::to_array<std::string_view>({"Abs",         "Acos",
                                                                   "Acosh",       "Add",
                                                                   "And",         "Asin",
                                                                   "Asinh",       "Atan",
                                                                   "Atanh",       "BiasGelu",
                                                                   "BitShift",    "BitwiseAnd",
                                                                   "BitwiseNot",  "BitwiseOr",
                                                                   "BitwiseXor",  "Cast",
                                                                   "CastLike",    "Ceil",
                                                                   "Celu",        "Clip",
                                                                   "Cos",         "Cosh",
                                                                   "Div",         "Elu",
                                                                   "Equal",       "Erf",
                                                                   "Exp",         "FastGelu",
                                                                   "Floor",       "Gelu",
                                                                   "Greater",     "GreaterOrEqual",
                                                                   "HardSigmoid", "HardSwish",
                                                                   "IsInf",       "IsNaN",
                                                                   "LeakyRelu",   "Less",
                                                                   "LessOrEqual", "Log",
                                                                   "Max",         "Mean",
                                                                   "Min",         "Mish",
                                                                   "Mod",         "Mul",
                                                                   "Neg",         "Not",
                                                                   "Or",          "PRelu",
                                                                   "Pow",         "QuickGelu",
                                                                   "Reciprocal",  "Relu",
                                                                   "Round",       "Selu",
                                                                   "Shrink",      "Sigmoid",
                                                                   "Sign",        "Sin",
                                                                   "Sinh",        "Softplus",
                                                                   "Softsign",    "Sqrt",
                                                                   "Sub",         "Sum",
                                                                   "Swish",       "Tan",
                                                                   "Tanh",        "ThresholdedRelu",
                                                                   "Where",       "Xor"});
constexpr auto linearActivationTypes = std::to_array<std::string_view>({"Clip", "Relu"});

constexpr auto classes = std::to_array<OperatorClass>({
    {"is_computing_op", "computing", computingTypes},
    {"is_passive", "passive", passiveTypes},
    {"is_activation", "activation", activationTypes},
    {"is_elementwise", "elementwise", elementwiseTypes},
    {"is_linear_activation", "", linearActivationTypes},
});

/// A bit for each input or output, the first lowest.
using Slots = std::uint32_t;
constexpr Slots allSlots = ~Slots{0};
constexpr Slots allButFirst = ~Slots{1};

bool isAmong(const std::map<std::string_view, Slots>& table, const Node& node, std::size_t slot) {
    const auto found = table.find(node.type());
    return found != table.end() && ((found->second >> std::min<std::size_t>(slot, 31)) & 1U) != 0;
}

/// Whether a node takes the input as a shape, an index or an axis, or reads only its shape or type.
bool takesAsLayout(const Node& node, std::size_t slot) {
    static const std::map<std::string_view, Slots> inputs{{"ConstantOfShape", allSlots},
                                                          {"EyeLike", allSlots},
                                                          {"RandomNormalLike", allSlots},
                                                          {"RandomUniformLike", allSlots},
                                                          {"Range", allSlots},
                                                          {"Shape", allSlots},
                                                          {"Size", allSlots},
                                                          {"AffineGrid", allButFirst},
                                                          {"CastLike", allButFirst},
                                                          {"CenterCropPad", allButFirst},
                                                          {"Col2Im", allButFirst},
                                                          {"Compress", allButFirst},
                                                          {"CumSum", allButFirst},
                                                          {"DFT", allButFirst},
                                                          {"Expand", allButFirst},
                                                          {"Gather", allButFirst},
                                                          {"GatherElements", allButFirst},
                                                          {"GatherND", allButFirst},
                                                          {"MaxUnpool", allButFirst},
                                                          {"ReduceL1", allButFirst},
                                                          {"ReduceL2", allButFirst},
                                                          {"ReduceLogSum", allButFirst},
                                                          {"ReduceLogSumExp", allButFirst},
                                                          {"ReduceMax", allButFirst},
                                                          {"ReduceMean", allButFirst},
                                                          {"ReduceMin", allButFirst},
                                                          {"ReduceProd", allButFirst},
                                                          {"ReduceSum", allButFirst},
                                                          {"ReduceSumSquare", allButFirst},
                                                          {"Reshape", allButFirst},
                                                          {"Resize", allButFirst},
                                                          {"ReverseSequence", allButFirst},
                                                          {"SequenceAt", allButFirst},
                                                          {"SequenceErase", allButFirst},
                                                          {"Slice", allButFirst},
                                                          {"Split", allButFirst},
                                                          {"SplitToSequence", allButFirst},
                                                          {"Squeeze", allButFirst},
                                                          {"Tile", allButFirst},
                                                          {"TopK", allButFirst},
                                                          {"Trilu", allButFirst},
                                                          {"Unsqueeze", allButFirst},
                                                          {"Upsample", allButFirst},
                                                          {"Scatter", 0b10},
                                                          {"ScatterElements", 0b10},
                                                          {"ScatterND", 0b10},
                                                          {"OneHot", 0b11},
                                                          {"NonMaxSuppression", 0b100},
                                                          {"RoiAlign", 0b100},
                                                          {"SequenceInsert", 0b100},
                                                          {"TensorScatter", 0b100},
                                                          {"Pad", 0b1010},
                                                          {"GRU", 0b10000},
                                                          {"LSTM", 0b10000},
                                                          {"RNN", 0b10000}};
    return isAmong(inputs, node, slot);
}

bool givesIndices(const Node& node, std::size_t slot) {
    static const std::map<std::string_view, Slots> outputs{
        {"ArgMax", allSlots},   {"ArgMin", allSlots},  {"NonMaxSuppression", allSlots},
        {"NonZero", allSlots},  {"TopK", allButFirst}, {"MaxPool", allButFirst},
        {"Unique", allButFirst}};
    return isAmong(outputs, node, slot);
}

} // namespace

bool OperatorClass::has(const Operator& op) const {
    return std::ranges::find(types, op.type) != types.end();
}

std::span<const OperatorClass> operatorClasses() {
    return classes;
}

const OperatorClass* classOfField(std::string_view field) {
    const auto* found = std::ranges::find(classes, field, &OperatorClass::field);
    return found == classes.end() ? nullptr : found;
}

bool isCommutative(const Operator& op) {
    constexpr auto types =
        std::to_array<std::string_view>({"Add", "Mul", "And", "Or", "Xor", "Equal", "Max", "Min", "Sum",
                                         "Mean", "BitwiseAnd", "BitwiseOr", "BitwiseXor"});
    return op.isOnnx() && std::ranges::find(types, op.type) != types.end();
}

bool carriesData(const Model& model, const std::vector<bool>& isShapeArithmetic, const Node& one,
                 const Node& other) {
    if (isShapeArithmetic[one.id.index] || isShapeArithmetic[other.id.index])
        return false;
    const auto passesTensor = [&](const Node& producer, const Node& consumer) {
        for (std::size_t slot = 0; slot < consumer.inputs.size(); ++slot) {
            const ValueId input = consumer.inputs[slot];
            if (input && model[input].producer == producer.id && !takesAsLayout(consumer, slot) &&
                !givesIndices(producer, model[input].outputIndex))
                return true;
        }
        return false;
    };
    return passesTensor(one, other) || passesTensor(other, one);
}

} // namespace opscope
