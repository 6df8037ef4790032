#include "core/diagram/operator_family.h"

#include <re2/re2.h>

#include <array>

namespace opscope {

Family familyOf(const Operator& op) {
    static const std::array<std::pair<Family, RE2>, 8> patterns{{
        {Family::Control, "^(If|Loop|Scan|SequenceMap)$"},
        {Family::Quantization, "uantizeLinear|^Cast|^FakeQuant"},
        {Family::Normalization, "Norm|^LRN$"},
        {Family::Layer, "Conv($|[^e])|Gemm|MatMul|Attention|LSTM|GRU|RNN|Einsum|Classifier|Regressor"},
        {Family::Activation,
         "Relu|[SGC]elu|Elu|Sigmoid|Swish|Tanh|Soft(max|plus|sign)|Hardmax|Mish|^(Clip|Erf)$"},
        {Family::Pooling, "Pool|Unpool|RoiAlign|^Reduce"},
        {Family::Shape, "^(Shape|Size|Constant|ConstantOfShape|Range|Identity|Dropout)$"},
        {Family::Movement, "Reshape|Transpose|[Ss]queeze|Flatten|Concat|Split|Slice|Gather|Scatter|Pad$|Tile|"
                           "Expand|Resize|Upsample|ToSpace|ToDepth|Compress|Sequence|Trilu"},
    }};
    if (op.function)
        return Family::Control;
    for (const auto& [family, pattern] : patterns) {
        if (RE2::PartialMatch(op.type, pattern))
            return family;
    }
    return op.schemaVersion > 0 ? Family::Math : Family::Custom;
}

} // namespace opscope
