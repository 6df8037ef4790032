#include "core/match/type_warnings.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

/// Real types that the linked ONNX may have no schema for: those added to ONNX since 1.12, and the fused ones
/// that ONNX Runtime's optimizers write.
constexpr auto typesBeyondSchemas = std::to_array<std::string_view>({
    "AffineGrid",
    "Attention",
    "BitCast",
    "BitwiseAnd",
    "BitwiseNot",
    "BitwiseOr",
    "BitwiseXor",
    "CenterCropPad",
    "Col2Im",
    "CumProd",
    "DeformConv",
    "Gelu",
    "GroupNormalization",
    "ImageDecoder",
    "Mish",
    "RMSNormalization",
    "RegexFullMatch",
    "RotaryEmbedding",
    "StringConcat",
    "StringSplit",
    "Swish",
    "TensorScatter",
    "BiasGelu",
    "EmbedLayerNormalization",
    "FastGelu",
    "FusedConv",
    "FusedGemm",
    "FusedMatMul",
    "GroupQueryAttention",
    "MatMulNBits",
    "MultiHeadAttention",
    "QAttention",
    "QuickGelu",
    "SimplifiedLayerNormalization",
    "SkipLayerNormalization",
    "SkipSimplifiedLayerNormalization",
});

} // namespace

std::vector<Diagnostic> unknownTypeWarnings(const Model& model, const Query& query) {
    std::vector<const TypeName*> names;
    const auto collect = [&](const auto& syntax) {
        for (const TypeName& name : syntax.types)
            names.push_back(&name);
    };
    forEachPattern(query, collect);
    forEachExpr(query, collect);
    std::ranges::stable_sort(names, {}, [](const TypeName* name) { return name->origin.begin; });

    // The model's own types come first, and so win a tie for the nearest.
    std::vector<std::string> known;
    for (const auto& op : model.operators)
        known.push_back(op->type);
    known.insert(known.end(), model.standardTypes.begin(), model.standardTypes.end());
    known.insert(known.end(), typesBeyondSchemas.begin(), typesBeyondSchemas.end());

    constexpr std::size_t mostWarnings = 20;
    std::vector<Diagnostic> warnings;
    for (const TypeName* name : names) {
        if (warnings.size() == mostWarnings || std::ranges::any_of(known, [&](const std::string& type) {
                return equalIgnoringCase(type, name->type);
            }))
            continue;
        std::vector<std::string> candidates = known;
        for (const FieldInfo& field : fieldTable()) {
            if (field.owner == Sort::Node && field.sort == Sort::Boolean)
                candidates.emplace_back(field.name);
        }
        warnings.push_back(
            {printable(fmt::format("neither ONNX nor this model has an operator '{}'; did you mean '{}'?",
                                   name->type, nearestName(name->type, candidates))),
             name->origin});
    }
    return warnings;
}

} // namespace opscope
