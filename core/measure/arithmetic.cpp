#include "core/measure/arithmetic.h"

#include "core/rules/einsum.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>

namespace opscope {
namespace {

Size outputCount(Application& in) {
    return in.output().shape ? productOf(*in.output().shape) : Size();
}

Size countAfterFirstAxis(Application& in, std::size_t slot) {
    return in.rank(slot) == 0 ? Size() : productOf(std::span(in.shape(slot)).subspan(1));
}

Size ofConvolution(Application& in) {
    return outputCount(in) * countAfterFirstAxis(in, in.node.type() == "QLinearConv" ? 3 : 1);
}

Size ofTransposedConvolution(Application& in) {
    return productOf(in.shape(0)) * countAfterFirstAxis(in, 1);
}

Size ofMatrixProduct(Application& in) {
    return in.rank(0) == 0 ? Size() : outputCount(in) * transposedFactor(in, 0).back();
}

Size ofRecurrentCell(Application& in) {
    return in.size(0, 0) * in.size(0, 1) * (productOf(in.shape(1)) + productOf(in.shape(2)));
}

Size ofLinearModel(Application& in) {
    return (in.rank(0) > 1 ? in.size(0, 0) : 1) * std::ssize(in.reals("coefficients"));
}

/// One for each combination of all indices. The cost of more than two operands depends on their order.
Size ofEinsum(Application& in) {
    if (in.inputs.size() != 2)
        return in.inputs.size() < 2 ? 0 : Size();
    return productOf(einsumSizes(in).ofIndices);
}

// Attention counts the scores and their product with the values. A mask makes no difference.

Size ofProjectingAttention(Application& in) {
    const std::size_t pastSlot = in.node.type() == "QAttention" ? 8 : 4;
    Size length = in.size(0, 1);
    if (in.has(pastSlot))
        length =
            length + (in.integer("past_present_share_buffer", 0) != 0 ? in.scalar(6) : in.size(pastSlot, -2));
    const Sizes widths = projectedWidths(in);
    return in.size(0, 0) * in.size(0, 1) * (productOf(in.shape(1)) + length * (widths[0] + widths[2]));
}

Size ofAttention(Application& in) {
    if (in.node.domain() == runtimeDomain)
        return ofProjectingAttention(in);
    const Size length = in.size(1, -2) + (in.has(4) ? in.size(4, -2) : 0);
    return (productOf(in.shape(0)) + outputCount(in)) * length;
}

Size ofMultiHeadAttention(Application& in) {
    const MultiHeadSizes sizes = multiHeadSizes(in);
    return sizes.batch * in.positive("num_heads") * sizes.queryLength * sizes.keyLength *
           (sizes.keyWidth + sizes.valueWidth);
}

/// The past may be a buffer with room to spare, so only the total length tells how many keys there are.
Size ofGroupQueryAttention(Application& in) {
    return 2 * outputCount(in) * (in.has(3) || in.scalar(6).known() ? in.scalar(6) : in.size(0, 1));
}

using Count = Size (*)(Application&);

Count countFor(const Operator& op) {
    static const std::map<std::string_view, Count> counts{{"Conv", ofConvolution},
                                                          {"ConvInteger", ofConvolution},
                                                          {"DeformConv", ofConvolution},
                                                          {"FusedConv", ofConvolution},
                                                          {"NhwcConv", ofConvolution},
                                                          {"NhwcFusedConv", ofConvolution},
                                                          {"QLinearConv", ofConvolution},
                                                          {"ConvTranspose", ofTransposedConvolution},
                                                          {"MatMul", ofMatrixProduct},
                                                          {"MatMulInteger", ofMatrixProduct},
                                                          {"MatMulInteger16", ofMatrixProduct},
                                                          {"QLinearMatMul", ofMatrixProduct},
                                                          {"FusedMatMul", ofMatrixProduct},
                                                          {"FusedMatMulActivation", ofMatrixProduct},
                                                          {"TransposeMatMul", ofMatrixProduct},
                                                          {"DynamicQuantizeMatMul", ofMatrixProduct},
                                                          {"MatMulIntegerToFloat", ofMatrixProduct},
                                                          {"MatMulNBits", ofMatrixProduct},
                                                          {"MatMulBnb4", ofMatrixProduct},
                                                          {"Gemm", ofMatrixProduct},
                                                          {"FusedGemm", ofMatrixProduct},
                                                          {"GemmFastGelu", ofMatrixProduct},
                                                          {"QGemm", ofMatrixProduct},
                                                          {"Einsum", ofEinsum},
                                                          {"GRU", ofRecurrentCell},
                                                          {"LSTM", ofRecurrentCell},
                                                          {"RNN", ofRecurrentCell},
                                                          {"DynamicQuantizeLSTM", ofRecurrentCell},
                                                          {"LinearClassifier", ofLinearModel},
                                                          {"LinearRegressor", ofLinearModel},
                                                          {"Attention", ofAttention},
                                                          {"QAttention", ofProjectingAttention},
                                                          {"GroupQueryAttention", ofGroupQueryAttention},
                                                          {"MultiHeadAttention", ofMultiHeadAttention}};
    const auto found = counts.find(op.type);
    return found == counts.end() ? nullptr : found->second;
}

} // namespace

Arithmetic arithmeticOf(const Operator& op) {
    if (op.function)
        return Arithmetic::None;
    if (op.schemaVersion == 0 && ruleFor(op) == nullptr)
        return Arithmetic::Unknown;
    if (countFor(op) != nullptr)
        return Arithmetic::Counted;
    // Words in the name decide, so that an operator of a later opset is not taken to cost nothing.
    const auto isNamed = [&](const char* word) { return op.type.find(word) != std::string::npos; };
    const bool multiplies =
        std::ranges::any_of(std::vector{"Attention", "CDist", "Conv", "DFT", "Gated", "Gemm", "Gradient",
                                        "Inverse", "MatMul", "MoE", "STFT", "SVM"},
                            isNamed);
    return multiplies || op.type == "Det" ? Arithmetic::Unknown : Arithmetic::None;
}

Size multiplyAddsOf(Application& in) {
    try {
        return countFor(*in.node.op)(in);
    } catch (const Undecided&) {
        return {};
    } catch (const Misfit&) {
        return {};
    }
}

} // namespace opscope
