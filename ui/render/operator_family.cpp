#include "ui/render/operator_family.h"

#include <QRegularExpression>

namespace opscope {

Family familyOf(const Operator& op) {
    static const std::vector<std::pair<Family, QRegularExpression>> patterns{
        {Family::Control, QRegularExpression("^(If|Loop|Scan|SequenceMap)$")},
        {Family::Quantization, QRegularExpression("uantizeLinear|^Cast|^FakeQuant")},
        {Family::Normalization, QRegularExpression("Norm|^LRN$")},
        {Family::Layer,
         QRegularExpression("Conv(?!ert)|Gemm|MatMul|Attention|LSTM|GRU|RNN|Einsum|Classifier|Regressor")},
        {Family::Activation,
         QRegularExpression(
             "Relu|[SGC]elu|Elu|Sigmoid|Swish|Tanh|Soft(max|plus|sign)|Hardmax|Mish|^(Clip|Erf)$")},
        {Family::Pooling, QRegularExpression("Pool|Unpool|RoiAlign|^Reduce")},
        {Family::Shape, QRegularExpression("^(Shape|Size|Constant|ConstantOfShape|Range|Identity|Dropout)$")},
        {Family::Movement,
         QRegularExpression(
             "Reshape|Transpose|[Ss]queeze|Flatten|Concat|Split|Slice|Gather|Scatter|Pad$|Tile|"
             "Expand|Resize|Upsample|ToSpace|ToDepth|Compress|Sequence|Trilu")},
    };
    if (op.function)
        return Family::Control;
    const QString type = QString::fromStdString(op.type);
    for (const auto& [family, pattern] : patterns) {
        if (pattern.match(type).hasMatch())
            return family;
    }
    return op.schemaVersion > 0 ? Family::Math : Family::Custom;
}

} // namespace opscope
