#include "core/onnx/signatures.h"

#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/onnx/proto_conversion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <onnx/defs/schema.h>

#include <set>

namespace opscope {
namespace {

using onnx::AttributeProto;
using onnx::OpSchema;

/// From a schema's "seq(tensor(float))" to "sequence<float32>". Not every build of ONNX exports its own
/// parser.
std::string dtypeOf(std::string_view spelled) {
    const std::size_t open = spelled.find('(');
    if (open == std::string_view::npos)
        return std::string(elementTypeName(elementTypeNamed(trimmed(spelled))));
    const std::string_view kind = trimmed(spelled.substr(0, open));
    const std::string_view inner = spelled.substr(open + 1, spelled.rfind(')') - open - 1);
    if (kind == "map") {
        const std::size_t comma = inner.find(',');
        return "map<" + dtypeOf(inner.substr(0, comma)) + ", " + dtypeOf(inner.substr(comma + 1)) + ">";
    }
    if (kind == "seq" || kind == "optional")
        return (kind == "seq" ? "sequence<" : "optional<") + dtypeOf(inner) + ">";
    return dtypeOf(inner);
}

std::vector<Signature::Slot> slotsOf(const std::vector<OpSchema::FormalParameter>& parameters) {
    std::vector<Signature::Slot> slots;
    for (const OpSchema::FormalParameter& parameter : parameters) {
        const bool isVariadic = parameter.GetOption() == OpSchema::Variadic;
        Signature::Slot slot{parameter.GetName(),
                             !isVariadic || parameter.GetIsHomogeneous() ? parameter.GetTypeStr() : "",
                             {},
                             isVariadic};
        for (const onnx::DataType type : parameter.GetTypes())
            slot.types.push_back(dtypeOf(*type));
        std::ranges::sort(slot.types);
        slots.push_back(std::move(slot));
    }
    return slots;
}

AttributeKind kindOf(AttributeProto::AttributeType type) {
    switch (type) {
    case AttributeProto::INT: return AttributeKind::Int;
    case AttributeProto::FLOAT: return AttributeKind::Float;
    case AttributeProto::STRING: return AttributeKind::String;
    case AttributeProto::INTS: return AttributeKind::Ints;
    case AttributeProto::FLOATS: return AttributeKind::Floats;
    case AttributeProto::STRINGS: return AttributeKind::Strings;
    case AttributeProto::TENSOR: return AttributeKind::Tensor;
    default: return AttributeKind::Other;
    }
}

const Signature::Slot* slotAt(const std::vector<Signature::Slot>& slots, std::size_t place) {
    if (place < slots.size())
        return &slots[place];
    return !slots.empty() && slots.back().isVariadic ? &slots.back() : nullptr;
}

} // namespace

bool Signature::Slot::allows(std::string_view dtype) const {
    return std::ranges::find(types, dtype) != types.end();
}

const Signature::Slot* Signature::input(std::size_t slot) const {
    return slotAt(inputs, slot);
}

const Signature::Slot* Signature::output(std::size_t slot) const {
    return slotAt(outputs, slot);
}

std::optional<std::string> Signature::inputTypeFault(std::span<const std::string_view> dtypes) const {
    std::map<std::string_view, std::string_view> typeOfGroup;
    for (std::size_t place = 0; place < dtypes.size(); ++place) {
        const Slot* slot = input(place);
        const std::string_view dtype = dtypes[place];
        if (slot == nullptr || dtype.empty())
            continue;
        if (!slot->allows(dtype))
            return fmt::format("its input {} has the wrong type, {}; it takes {}", place, dtype,
                               fmt::join(slot->types, ", "));
        const std::string_view other = typeOfGroup.try_emplace(slot->group, dtype).first->second;
        if (!slot->group.empty() && other != dtype)
            return fmt::format("its inputs must have one type, but have {} and {}", other, dtype);
    }
    return std::nullopt;
}

std::optional<Signature> signatureOf(const std::string& domain, const std::string& type, std::int64_t opset) {
    const OpSchema* schema = onnx::OpSchemaRegistry::Schema(
        type, static_cast<int>(std::min<std::int64_t>(opset, newestKnownOpset(domain))), domain);
    if (schema == nullptr)
        return std::nullopt;
    Signature signature{slotsOf(schema->inputs()),
                        slotsOf(schema->outputs()),
                        static_cast<std::size_t>(schema->min_output()),
                        static_cast<std::size_t>(schema->max_output()),
                        {}};
    for (const auto& [name, attribute] : schema->attributes())
        signature.attributes[name] = kindOf(attribute.type);
    return signature;
}

namespace {

const std::vector<StandardOperator>& standardOperators() {
    static const std::vector<StandardOperator> all = [] {
        std::vector<StandardOperator> operators;
        for (const OpSchema& schema : onnx::OpSchemaRegistry::get_all_schemas_with_history())
            operators.push_back({schema.domain(), schema.Name(), schema.SinceVersion()});
        // An older ONNX has no schemas for these, but a rule should still be told what they need.
        const std::map<int, std::vector<std::string>> later{
            {18,
             {"BitwiseAnd", "BitwiseNot", "BitwiseOr", "BitwiseXor", "CenterCropPad", "Col2Im",
              "GroupNormalization", "Mish"}},
            {19, {"DeformConv"}},
            {20, {"AffineGrid", "Gelu", "ImageDecoder", "RegexFullMatch", "StringConcat", "StringSplit"}},
            {23, {"Attention", "RMSNormalization", "RotaryEmbedding"}},
            {24, {"Swish", "TensorScatter"}},
            {26, {"BitCast", "CumProd"}}};
        for (const auto& [since, types] : later) {
            for (const std::string& added : types)
                operators.push_back({"", added, since});
        }
        std::ranges::sort(operators, {},
                          [](const StandardOperator& op) { return std::tie(op.domain, op.since); });
        return operators;
    }();
    return all;
}

} // namespace

const std::vector<std::string>& standardOperatorTypes() {
    static const std::vector<std::string> types = [] {
        std::set<std::string> names;
        for (const StandardOperator& op : standardOperators())
            names.insert(op.type);
        return std::vector(names.begin(), names.end());
    }();
    return types;
}

std::optional<StandardOperator> findStandardOperator(const std::optional<std::string>& domain,
                                                     std::string_view type) {
    const std::vector<StandardOperator>& all = standardOperators();
    const auto found = std::ranges::find_if(all, [&](const StandardOperator& op) {
        return equalIgnoringCase(op.type, type) && (!domain || canonicalDomain(*domain) == op.domain);
    });
    return found == all.end() ? std::nullopt : std::optional(*found);
}

bool isStandardAttribute(const std::string& name) {
    static const std::set<std::string> names = [] {
        buildSchemaRegistry();
        // Those that came after ONNX 1.12, the oldest that Opscope is built with.
        std::set<std::string> all{"activation",
                                  "antialias",
                                  "approximate",
                                  "block_size",
                                  "chunk_size",
                                  "default_tensor",
                                  "delimiter",
                                  "interleaved",
                                  "is_causal",
                                  "keep_aspect_ratio_policy",
                                  "keys_tensor",
                                  "kv_num_heads",
                                  "leaf_targetids",
                                  "leaf_weights",
                                  "maxsplit",
                                  "membership_values",
                                  "nodes_falseleafs",
                                  "nodes_splits",
                                  "nodes_trueleafs",
                                  "num_groups",
                                  "num_heads",
                                  "num_outputs",
                                  "offset_group",
                                  "output_dtype",
                                  "pattern",
                                  "pixel_format",
                                  "precision",
                                  "q_num_heads",
                                  "qk_matmul_output_mode",
                                  "rotary_embedding_dim",
                                  "round_mode",
                                  "saturate",
                                  "softcap",
                                  "tree_roots",
                                  "update_rule",
                                  "values_tensor"};
        for (const onnx::OpSchema& schema : onnx::OpSchemaRegistry::get_all_schemas_with_history()) {
            for (const auto& attribute : schema.attributes())
                all.insert(attribute.first);
        }
        return all;
    }();
    return names.contains(name);
}

void buildSchemaRegistry() {
    onnx::OpSchemaRegistry::Schema("Identity");
}

int newestKnownOpset(const std::string& domain) {
    const auto& ranges = onnx::OpSchemaRegistry::DomainToVersionRange::Instance().Map();
    const auto found = ranges.find(domain);
    return found == ranges.end() ? 0 : found->second.second;
}

} // namespace opscope
