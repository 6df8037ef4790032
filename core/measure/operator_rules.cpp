#include "core/measure/operator_rules.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

// The rules take sizes with value() and at(), which throw where one is unknown or the node is malformed.
namespace opscope {
namespace {

constexpr std::string_view microsoft = "com.microsoft";

/// Their first output is shaped like their first input. An older ONNX lacks the standard ones among them.
const std::set<std::string_view> shapeKeepers{"BiasGelu",
                                              "BiasSoftmax",
                                              "DequantizeLinear",
                                              "FastGelu",
                                              "Gelu",
                                              "GroupNorm",
                                              "GroupNormalization",
                                              "LayerNormalization",
                                              "Mish",
                                              "QLinearLeakyRelu",
                                              "QLinearSigmoid",
                                              "QLinearSoftmax",
                                              "QuantizeLinear",
                                              "QuickGelu",
                                              "RMSNormalization",
                                              "RotaryEmbedding",
                                              "SimplifiedLayerNormalization",
                                              "SkipLayerNormalization",
                                              "SkipSimplifiedLayerNormalization",
                                              "Swish"};

/// ONNX Runtime's operators that are shaped as a standard one is on two of their inputs.
struct Likeness {
    const char* type;
    std::size_t secondSlot;
};
const std::map<std::string_view, Likeness> likenesses{
    {"FusedConv", {"Conv", 1}},     {"FusedGemm", {"Gemm", 1}},
    {"QGemm", {"Gemm", 3}},         {"DynamicQuantizeMatMul", {"MatMul", 1}},
    {"FusedMatMul", {"MatMul", 1}}, {"MatMulIntegerToFloat", {"MatMul", 1}},
    {"QLinearAdd", {"Add", 3}},     {"QLinearMul", {"Mul", 3}}};

bool hasRules(const Operator& op) {
    return op.domain.empty() || op.domain == microsoft;
}

std::int64_t last(const Sizes& sizes, std::size_t back = 1) {
    return sizes.at(sizes.size() - back);
}

Sizes sizesAt(const Application& in, std::size_t slot) {
    return in.sizes(slot).value();
}

double countAfterFirstAxis(const Sizes& sizes) {
    return productOf(sizes) / static_cast<double>(std::max<std::int64_t>(sizes.at(0), 1));
}

/// The sizes of an input, transposed as the attributes of a FusedMatMul say.
Sizes factorAt(const Application& in, std::size_t slot) {
    Sizes sizes = sizesAt(in, slot);
    if (sizes.size() < 2 || in.node.type() != "FusedMatMul")
        return sizes;
    if (in.integer(slot == 0 ? "transBatchA" : "transBatchB") != 0)
        std::rotate(sizes.begin(), sizes.begin() + 1, sizes.end() - 1);
    if (in.integer(slot == 0 ? "transA" : "transB") != 0)
        std::swap(sizes[sizes.size() - 2], sizes.back());
    return sizes;
}

/// Of the queries, keys and values that ONNX Runtime's Attention projects.
Sizes projectedWidths(const Application& in) {
    const Sizes given = in.integers("qkv_hidden_sizes");
    return given.empty() ? Sizes(3, sizesAt(in, 1).at(1) / 3) : given;
}

/// The size of the first output's last axis, where the others are those of the first input.
std::optional<std::int64_t> newWidth(const Application& in) {
    const std::string& type = in.node.type();
    if (type == "MatMulNBits" || type == "MatMulBnb4")
        return in.integer("N", -1);
    if (in.node.domain() == microsoft && (type == "Attention" || type == "QAttention"))
        return projectedWidths(in).at(2);
    if (type == "GroupQueryAttention" && !in.has(1)) {
        const auto heads = static_cast<double>(in.integer("num_heads"));
        const double allHeads = std::max(heads + 2 * static_cast<double>(in.integer("kv_num_heads")), 1.0);
        return toInteger(std::trunc(static_cast<double>(last(sizesAt(in, 0))) / allHeads) * heads);
    }
    if (type == "MultiHeadAttention" && in.has(2) && sizesAt(in, 2).size() == 3)
        return last(sizesAt(in, 2));
    if (type == "GroupQueryAttention" || (type == "MultiHeadAttention" && sizesAt(in, 0).size() == 3))
        return last(sizesAt(in, 0));
    return std::nullopt;
}

ValueType firstTypeByRule(const Application& in, NodeProbe& probe) {
    const std::string& type = in.node.type();
    Sizes sizes = sizesAt(in, 0);
    const ElementType element = in.inputs[0]->type.element;
    if (shapeKeepers.contains(type))
        return in.inputs[0]->type;
    if (const auto like = likenesses.find(type); like != likenesses.end()) {
        const Known first{tensorType(element, factorAt(in, 0)), {}};
        const Known second{tensorType(element, factorAt(in, like->second.secondSlot)), {}};
        return probe.infer(in.node, std::vector{&first, &second}, in.calls, like->second.type).value().at(0);
    }
    if (type == "EmbedLayerNormalization") {
        sizes.push_back(last(sizesAt(in, 2)));
        return tensorType(in.inputs[2]->type.element, sizes);
    }
    if (type == "QLinearGlobalAveragePool" && in.integer("channels_last") == 0) {
        for (std::size_t axis = 2; axis < sizes.size(); ++axis)
            sizes[axis] = 1;
        return tensorType(element, sizes);
    }
    sizes.at(sizes.size() - 1) = newWidth(in).value();
    return tensorType(element, sizes);
}

using Output = std::optional<Sizes>;

double convolution(const Application& in, const Output& out) {
    return productOf(out.value()) * countAfterFirstAxis(sizesAt(in, in.node.type() == "QLinearConv" ? 3 : 1));
}

double transposedConvolution(const Application& in, const Output& /*out*/) {
    return productOf(sizesAt(in, 0)) * countAfterFirstAxis(sizesAt(in, 1));
}

double matrixProduct(const Application& in, const Output& out) {
    return productOf(out.value()) * static_cast<double>(last(factorAt(in, 0)));
}

double gemm(const Application& in, const Output& out) {
    return productOf(out.value()) *
           static_cast<double>(last(sizesAt(in, 0), in.integer("transA") != 0 ? 2 : 1));
}

double recurrentCell(const Application& in, const Output& /*out*/) {
    const Sizes input = sizesAt(in, 0);
    return productOf(Sizes{input.at(0), input.at(1)}) *
           (productOf(sizesAt(in, 1)) + productOf(sizesAt(in, 2)));
}

double linearModel(const Application& in, const Output& /*out*/) {
    const Sizes input = sizesAt(in, 0);
    const Attribute* coefficients = in.attribute("coefficients");
    const std::size_t count =
        coefficients != nullptr ? std::get<std::vector<Scalar>>(coefficients->data).size() : 0;
    return static_cast<double>(input.size() > 1 ? input[0] : 1) * static_cast<double>(count);
}

/// One for each combination of all indices. The cost of more than two operands depends on their order.
double einsum(const Application& in, const Output& /*out*/) {
    if (in.inputs.size() != 2)
        return (in.inputs.size() < 2 ? std::optional(0.0) : std::nullopt).value();
    std::string equation = in.text("equation");
    std::erase(equation, ' ');
    equation.resize(std::min(equation.size(), equation.find("->")));
    const std::size_t comma = equation.find(',');
    // Letters by their code, and the axes of an ellipsis from its end, by numbers below zero.
    std::map<std::int64_t, std::int64_t> indices;
    for (std::size_t slot = 0; slot < 2; ++slot) {
        const std::string term = slot == 0 ? equation.substr(0, comma) : equation.substr(comma + 1);
        const Sizes sizes = sizesAt(in, slot);
        std::size_t axis = 0;
        const auto take = [&](std::int64_t index) {
            indices[index] = std::max(indices[index], sizes.at(axis++));
        };
        for (std::size_t place = 0; place < term.size(); place += term[place] == '.' ? 3 : 1) {
            if (term[place] != '.') {
                take(static_cast<unsigned char>(term[place]));
                continue;
            }
            for (std::int64_t left = std::ssize(sizes) + 3 - std::ssize(term); left > 0; --left)
                take(-left);
        }
    }
    double count = 1;
    for (const auto& entry : indices)
        count *= static_cast<double>(entry.second);
    return count;
}

/// Counts the scores and their product with the values. A mask makes no difference.
double attention(const Application& in, const Output& out) {
    const std::string& type = in.node.type();
    const Sizes queries = sizesAt(in, 0);
    const auto past = [&](std::size_t slot) {
        return in.has(slot) ? static_cast<double>(last(sizesAt(in, slot), 2)) : 0;
    };
    if (type == "GroupQueryAttention") {
        const std::vector<double>* total = in.elements(6);
        return 2 * productOf(out.value()) *
               (total != nullptr ? total->at(0) : past(3) + static_cast<double>(queries.at(1)));
    }
    if (in.node.domain().empty() || type == "MultiHeadAttention") {
        const Sizes keys = sizesAt(in, 1);
        const auto length = static_cast<double>(keys.at(keys.size() == 4 ? 2 : 1));
        return (productOf(queries) + productOf(out.value())) *
               (length + past(in.node.domain().empty() ? 4 : 6));
    }
    const Sizes widths = projectedWidths(in);
    const double length = static_cast<double>(queries.at(1)) + past(type == "QAttention" ? 8 : 4);
    return productOf(Sizes{queries.at(0), queries.at(1)}) *
           (productOf(sizesAt(in, 1)) + length * static_cast<double>(widths.at(0) + widths.at(2)));
}

using Rule = double (*)(const Application&, const Output&);
const std::map<std::string_view, Rule> rules{{"Conv", convolution},
                                             {"ConvInteger", convolution},
                                             {"DeformConv", convolution},
                                             {"FusedConv", convolution},
                                             {"QLinearConv", convolution},
                                             {"ConvTranspose", transposedConvolution},
                                             {"MatMul", matrixProduct},
                                             {"MatMulInteger", matrixProduct},
                                             {"QLinearMatMul", matrixProduct},
                                             {"FusedMatMul", matrixProduct},
                                             {"DynamicQuantizeMatMul", matrixProduct},
                                             {"MatMulIntegerToFloat", matrixProduct},
                                             {"MatMulNBits", matrixProduct},
                                             {"MatMulBnb4", matrixProduct},
                                             {"Gemm", gemm},
                                             {"FusedGemm", gemm},
                                             {"QGemm", gemm},
                                             {"Einsum", einsum},
                                             {"GRU", recurrentCell},
                                             {"LSTM", recurrentCell},
                                             {"RNN", recurrentCell},
                                             {"LinearClassifier", linearModel},
                                             {"LinearRegressor", linearModel},
                                             {"Attention", attention},
                                             {"QAttention", attention},
                                             {"GroupQueryAttention", attention},
                                             {"MultiHeadAttention", attention}};

} // namespace

std::vector<ValueType> outputTypes(const Application& applied, NodeProbe& probe) {
    const Node& node = applied.node;
    std::vector<ValueType> types(node.outputs.size());
    // ONNX takes an input without a type for one that is left out.
    if (std::ranges::any_of(applied.inputs, [](const Known* input) {
            return input != nullptr && input->type.dtype().empty();
        }))
        return types;
    if (node.op->schemaVersion > 0)
        return probe.infer(node, applied.inputs, applied.calls).value_or(types);
    if (!hasRules(*node.op) || types.empty())
        return types;
    try {
        types[0] = firstTypeByRule(applied, probe);
    } catch (const std::exception&) {
        return types;
    }
    // The sum before it is normalized.
    if (const std::size_t sum = node.type().starts_with("Skip") ? 3 : 2;
        sum < types.size() && (sum == 3 || node.type() == "EmbedLayerNormalization"))
        types[sum] = types[0];
    return types;
}

Arithmetic arithmeticOf(const Operator& op) {
    if (op.function)
        return Arithmetic::None;
    if (rules.contains(op.type) && (hasRules(op) || op.schemaVersion > 0))
        return Arithmetic::Counted;
    if (op.schemaVersion == 0) {
        const bool isPlain = shapeKeepers.contains(op.type) || likenesses.contains(op.type) ||
                             op.type == "EmbedLayerNormalization" || op.type == "QLinearGlobalAveragePool";
        return hasRules(op) && isPlain ? Arithmetic::None : Arithmetic::Unknown;
    }
    // Words in the name decide, so that an operator of a later opset is not taken to cost nothing.
    const auto isNamed = [&](const char* word) { return op.type.find(word) != std::string::npos; };
    const bool multiplies = std::ranges::any_of(
        std::vector{"Attention", "Conv", "DFT", "Gemm", "Gradient", "MatMul", "STFT", "SVM"}, isNamed);
    return multiplies || op.type == "Det" ? Arithmetic::Unknown : Arithmetic::None;
}

std::optional<double> multiplyAddsOf(const Application& applied, const ValueType& output) {
    try {
        return rules.at(applied.node.type())(applied, sizesOf(output));
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace opscope
