#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>

namespace opscope {
namespace {

bool hasChannelsLast(const Application& in) {
    return in.integer("channels_last", 0) != 0;
}

void fusedMatMul(Application& in) {
    in.give(matrixProduct(in, transposedFactor(in, 0), transposedFactor(in, 1)));
}

/// The weight is packed, so attributes tell its sizes.
void packedMatMul(Application& in) {
    const bool isTransposed = in.node.type() == "MatMulBnb4" && in.integer("transB", 1) == 0;
    in.give(matrixProduct(in, in.shape(0),
                          {in.integer(isTransposed ? "N" : "K"), in.integer(isTransposed ? "K" : "N")}));
}

void quantizedGemm(Application& in) {
    in.output().element = in.has(8) ? in.input(8).element : ElementType::Float32;
    gemm(in, 3);
}

void gatherPacked(Application& in) {
    const Size perByte = in.input(0).element == ElementType::UInt8 ? floorDiv(8, in.integer("bits", 4)) : 1;
    gatherAlong(in, in.integer("gather_axis", 0));
    if (!in.output().shape->empty())
        in.output().shape->back() = in.output().shape->back() * perByte;
}

/// The fourth output is the sum before it is normalized. The two between are not written on a CPU.
void normalizeWithSkip(Application& in) {
    Sizes statistics = in.shape(0);
    statistics[Application::axisOf(-1, statistics.size())] = 1;
    in.output(1).shape = in.output(2).shape = statistics;
    in.output().shape = in.output(3).shape = in.shape(0);
}

void embedAndNormalize(Application& in) {
    const Sizes& tokens = in.shape(0, 2);
    in.output(1).shape = Sizes{tokens[0]};
    in.output().shape = in.output(2).shape = Sizes{tokens[0], tokens[1], in.shape(2, 2)[1]};
}

void halveLastAxis(Application& in) {
    keepShape(in);
    in.output().shape->back() = floorDiv(in.size(0, -1), 2);
}

void expandDims(Application& in) {
    const Integers axis = in.numbers(1);
    if (axis.size() != 1)
        throw Misfit("its axis must be one number");
    Sizes sizes = in.shape(0);
    sizes.insert(sizes.begin() + static_cast<std::ptrdiff_t>(Application::axisOf(axis[0], sizes.size() + 1)),
                 1);
    in.give(std::move(sizes));
}

void cropAndResize(Application& in) {
    Sizes sizes = in.list(3);
    sizes.insert(sizes.begin(), {in.shape(1, 2)[0], in.shape(0, 4)[1]});
    in.give(std::move(sizes));
}

void unfold(Application& in) {
    Sizes sizes = in.shape(0);
    Size& along = sizes[Application::axisOf(in.integer("dim", -1), sizes.size())];
    along = floorDiv(along - in.positive("size"), in.integer("step", 1)) + 1;
    sizes.emplace_back(in.integer("size"));
    in.give(std::move(sizes));
}

void uniqueWithCounts(Application& in) {
    in.output(1).shape = in.shape(0, 1);
    in.output().shape = in.output(2).shape = Sizes{in.decidedByData(0, 0)};
}

void gemmOfSmallFloats(Application& in) {
    in.output().element = in.elementAttribute("dtype", ElementType::Float32);
    gemm(in, 1);
}

void hashElements(Application& in) {
    in.output().element = in.integer("positive", 1) == 1 ? ElementType::UInt32 : ElementType::Int32;
    keepShape(in);
}

/// The state is the end of the input that the next call needs.
void convolveCausally(Application& in) {
    keepShape(in);
    if (in.integer("ndim", 1) == 1)
        in.output(1).shape = Sizes{in.shape(0, 3)[0], in.size(0, 1), in.shape(1, 3)[2] - 1};
}

/// The sequences are padded to the greatest length that is allowed.
void searchWithBeams(Application& in) {
    const Sizes each{in.size(0, 0), in.scalar(4)};
    in.give({each[0], each[1], in.scalar(1)});
    in.output(1).shape = each;
}

template <std::size_t... Slots>
void broadcastSlots(Application& in) {
    broadcastInputs(in, std::array{Slots...});
}

} // namespace

Sizes transposedFactor(Application& in, std::size_t slot) {
    Sizes sizes = in.shape(slot);
    if (sizes.size() > 2 && in.integer(slot == 0 ? "transBatchA" : "transBatchB", 0) != 0)
        std::rotate(sizes.begin(), sizes.begin() + 1, sizes.end() - 1);
    if (sizes.size() > 1 && in.integer(slot == 0 ? "transA" : "transB", 0) != 0)
        std::swap(sizes[sizes.size() - 2], sizes.back());
    return sizes;
}

std::vector<ShapeRule> runtimeRules() {
    using enum ElementType;
    using In = Application&;
    return {
        {"BiasAdd BiasGelu BiasSoftmax FastGelu Gelu GroupNorm Inverse MoE QLinearLeakyRelu QLinearSigmoid "
         "QLinearSoftmax QMoE "
         "QuickGelu RotaryEmbedding Trilu",
         keepShape},
        {"BiasDropout", keepShapeWithMask, {0, Bool}},
        {"SkipGroupNorm", keepShapeWithMask},
        {"SkipLayerNormalization SkipSimplifiedLayerNormalization",
         normalizeWithSkip,
         {0, Float32, Float32, 0}},
        {"EmbedLayerNormalization", embedAndNormalize, {2, Int32, 2}},
        {"QEmbedLayerNormalization", embedAndNormalize, {Float32, Int32}},
        {"BiasSplitGelu", halveLastAxis},
        {"NGramRepeatBlock", [](In in) { in.give(in.shape(1)); }, {1}},
        {"QuantizeLinear", quantize, {Unknown}, false},
        {"DequantizeLinear", keepShape, {1}},
        {"QLinearAdd QLinearMul", broadcastSlots<0, 3>},
        {"QLinearWhere", broadcastSlots<0, 1, 4>, {1}},
        {"MulInteger", broadcastSlots<0, 2>, {Int32}},
        {"QLinearConcat", [](In in) { concatenate(in, 2, 3); }, {1}, false},
        {"QLinearReduceMean", [](In in) { reduceAxes(in, in.integers("axes")); }},
        {"FusedConv", [](In in) { convolve(in, 1, false); }},
        {"NhwcConv NhwcFusedConv", [](In in) { convolve(in, 1, true); }},
        {"QLinearConv", [](In in) { convolve(in, 3, hasChannelsLast(in)); }, {7}},
        {"QLinearAveragePool", [](In in) { pool(in, hasChannelsLast(in)); }},
        {"NhwcMaxPool", [](In in) { pool(in, true); }},
        {"MaxpoolWithMask", [](In in) { pool(in, false); }},
        {"QLinearGlobalAveragePool", [](In in) { poolGlobally(in, hasChannelsLast(in)); }},
        {"FusedMatMul FusedMatMulActivation GemmFastGelu TransposeMatMul DynamicQuantizeMatMul", fusedMatMul},
        {"MatMulIntegerToFloat", fusedMatMul, {2}},
        {"MatMulInteger16", fusedMatMul, {Int32}},
        {"MatMulBnb4 MatMulNBits", packedMatMul},
        {"FusedGemm", [](In in) { gemm(in, 1); }, {0}, false},
        {"QGemm", quantizedGemm, {Unknown}, false},
        {"GemmFloat8", gemmOfSmallFloats, {Unknown}, false},
        {"ConvTransposeWithDynamicPads", convolveTransposedWithGivenPads},
        {"CausalConvWithState", convolveCausally},
        {"BeamSearch WhisperBeamSearch", searchWithBeams, {Int32, Unknown}},
        {"GreedySearch Sampling", [](In in) { in.give({in.size(0, 0), in.scalar(1)}); }, {Int32, Unknown}},
        {"MurmurHash3", hashElements, {Unknown}, false},
        {"CDist", [](In in) { in.give({in.shape(0, 2)[0], in.shape(1, 2)[0]}); }},
        {"DynamicQuantizeLSTM", [](In in) { recur(in, in.integer("hidden_size")); }},
        {"GatherBlockQuantized", gatherPacked, {2}},
        {"TorchEmbedding", [](In in) { gatherAlong(in, 0); }},
        {"GatherND", gatherByCoordinates},
        {"GridSample", sampleGrid},
        {"CropAndResize", cropAndResize},
        {"ExpandDims", expandDims},
        {"Pad", padAxes},
        {"Range", makeRange, {0}, false},
        {"UnfoldTensor", unfold},
        {"Unique", uniqueWithCounts, {0, Int64}},
    };
}

} // namespace opscope
