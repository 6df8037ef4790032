#include "core/explain/fused_operators.h"

#include "core/base/text.h"
#include "core/query/expressions.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {

/// One way to write out what some operators compute.
struct FusedForms::Spelling {
    using Types = std::vector<std::string_view>;

    std::string_view meaning;
    Types operators;
    /// A query spells it out if it has all of these, which are three at most, and else only `others`.
    Types needed;
    Types others;
    /// What the operator's attribute of that name must be.
    std::string_view activation;
};

namespace {

using Spelling = FusedForms::Spelling;

std::vector<Spelling> listSpellings() {
    const Spelling::Types gelus{"Gelu", "FastGelu", "BiasGelu"};
    const Spelling::Types arithmetic{"Add", "Sum", "Mul", "Div", "Pow", "Sqrt", "Reciprocal"};
    std::vector<Spelling> spellings{
        {"a GELU", gelus, {"Erf"}, arithmetic},
        {"a GELU", gelus, {"Tanh", "Pow"}, arithmetic},
        {"a bias and a GELU", {"BiasGelu"}, {"Gelu", "Add"}},
        {"a layer normalization",
         {"LayerNormalization", "SkipLayerNormalization", "EmbedLayerNormalization"},
         {"ReduceMean", "Sub", "Sqrt"},
         arithmetic},
        {"a sum and its normalization", {"SkipLayerNormalization"}, {"LayerNormalization", "Add"}},
        {"an RMS normalization",
         {"RMSNormalization", "SimplifiedLayerNormalization", "SkipSimplifiedLayerNormalization"},
         {"ReduceMean", "Sqrt"},
         arithmetic},
        {"a value times a sigmoid of itself", {"QuickGelu", "Swish"}, {"Sigmoid", "Mul"}},
        {"a hard-swish", {"HardSwish"}, {"HardSigmoid", "Mul"}},
        {"a hard-swish", {"HardSwish"}, {"Clip", "Add", "Mul"}, {"Div"}},
        {"a Mish", {"Mish"}, {"Softplus", "Tanh"}, {"Mul"}},
        {"a softmax", {"Softmax"}, {"Exp", "ReduceSum"}, {"Div", "Sub", "ReduceMax"}},
        {"attention",
         {"Attention", "MultiHeadAttention", "GroupQueryAttention", "QAttention"},
         {"Softmax", "MatMul"},
         {"Add", "Mul", "Div", "Where", "Transpose", "Reshape"}},
        {"a rotary embedding", {"RotaryEmbedding"}, {"Neg", "Concat"}, {"Add", "Mul", "Slice", "Split"}},
        {"a product and its bias", {"Gemm", "FusedGemm"}, {"MatMul", "Add"}},
    };
    for (const std::string_view type : {"Relu", "LeakyRelu", "Clip", "Sigmoid", "HardSigmoid", "Tanh"}) {
        spellings.push_back({"a convolution and its activation",
                             {"FusedConv"},
                             {"Conv", type},
                             {"BatchNormalization"},
                             type});
        spellings.push_back({"a product and its activation", {"FusedGemm"}, {"Gemm", type}, {}, type});
    }
    return spellings;
}

bool isSpelledBy(const Node& node, const Spelling& spelling) {
    if (std::ranges::count(spelling.operators, node.type()) == 0)
        return false;
    if (spelling.activation.empty())
        return true;
    const Attribute* activation = node.attribute("activation");
    const auto* names = activation != nullptr ? std::get_if<std::vector<Scalar>>(&activation->data) : nullptr;
    return names != nullptr && *names == std::vector<Scalar>{std::string(spelling.activation)};
}

/// The bit of the empty subset.
constexpr std::uint32_t coversNothing = 1;

std::uint32_t coverageOfTypes(std::span<const TypeName> types, const Spelling& spelling) {
    std::uint32_t coverage = types.empty() ? coversNothing : 0;
    for (const TypeName& name : types) {
        const auto isNamed = [&](std::string_view type) { return equalIgnoringCase(type, name.type); };
        if (const auto needed = std::ranges::find_if(spelling.needed, isNamed);
            needed != spelling.needed.end())
            coverage |= 1U << (1U << static_cast<unsigned>(needed - spelling.needed.begin()));
        else if (std::ranges::any_of(spelling.others, isNamed) || isNamed("Cast"))
            coverage |= coversNothing;
    }
    return coverage;
}

/// Of two parts that are both there.
std::uint32_t jointCoverage(std::uint32_t first, std::uint32_t second) {
    constexpr unsigned subsets = 8;
    std::uint32_t joint = 0;
    for (unsigned one = 0; one < subsets; ++one) {
        for (unsigned other = 0; other < subsets; ++other)
            joint |= ((first >> one) & (second >> other) & 1U) << (one | other);
    }
    return joint;
}

std::string fusedSentence(const Node& node, const std::function<std::uint32_t(const Spelling&)>& coverageOf) {
    static const std::vector<Spelling> spellings = listSpellings();
    for (const Spelling& spelling : spellings) {
        const unsigned allNeeded = (1U << spelling.needed.size()) - 1;
        if (isSpelledBy(node, spelling) && ((coverageOf(spelling) >> allNeeded) & 1U) != 0)
            return fmt::format("{} is already fused: it computes {} in one operator", node.type(),
                               spelling.meaning);
    }
    return {};
}

} // namespace

std::string FusedForms::sentenceFor(const PatternPart& part, const Node& node) {
    return fusedSentence(node, [&](const Spelling& spelling) { return coverageOf(part, spelling); });
}

std::string FusedForms::sentenceFor(std::span<const Expr* const> predicates, const Node& node) {
    return fusedSentence(node, [&](const Spelling& spelling) {
        Coverage coverage = coversNothing;
        for (const Expr* predicate : predicates) {
            const std::vector<TypeName> types =
                listedTypes(conjunctsOf(*predicate).front(), Arity::Node).value_or(std::vector<TypeName>());
            if (hasType(*node.op, types))
                return Coverage();
            coverage = jointCoverage(coverage, coverageOfTypes(types, spelling));
        }
        return coverage;
    });
}

FusedForms::Coverage FusedForms::coverageOf(const PatternPart& part, const Spelling& spelling) {
    if (part.syntax->kind == Pattern::Kind::Not)
        return coversNothing;
    // A definition that leads back to itself finds this entry, so only its other alternatives count.
    const auto [entry, isNew] = known_.try_emplace({&part, &spelling});
    if (!isNew)
        return entry->second;
    Coverage coverage = part.operands.empty() ? coversNothing : 0;
    if (part.syntax->isPlainOperator())
        coverage = coverageOfTypes(part.syntax->types, spelling);
    for (const PatternPart* operand : part.operands) {
        if (!part.syntax->isPlainOperator())
            coverage |= coverageOf(*operand, spelling);
        else if (coverage != 0)
            coverage = jointCoverage(coverage, coverageOf(*operand, spelling));
    }
    return entry->second = coverage;
}

bool namesTypeOf(const Query& query, const Node& node) {
    bool names = false;
    forEachPattern(query, [&](const Pattern& pattern) { names = names || hasType(*node.op, pattern.types); });
    return names;
}

void suspectFusedNodes(Inquiry& inquiry, const std::function<std::string(const Node&)>& sentenceFor) {
    // Only the operator and its activation matter, and a model has few of those.
    std::vector<std::optional<std::string>> byOperator(inquiry.model.operators.size());
    for (const Node& node : inquiry.model.nodes) {
        if (inquiry.isMatched[node.id.index])
            continue;
        std::optional<std::string>& sentence = byOperator[node.op->index];
        if (!sentence || node.attribute("activation") != nullptr)
            sentence = sentenceFor(node);
        if (!sentence->empty())
            inquiry.suspects.push_back(
                {{.root = node.id, .blockedAt = node.id, .closeness = 1, .isFused = true},
                 [reason = *sentence] { return Account{reason}; }});
    }
}

} // namespace opscope
