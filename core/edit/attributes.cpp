#include "core/edit/attributes.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/onnx/runtime_operators.h"
#include "core/onnx/signatures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

namespace opscope {
namespace {

/// ONNX's schemas tell these only in prose.
struct Choice {
    /// Empty for every operator that has the attribute.
    std::string_view type;
    std::string_view attribute;
    std::vector<std::string> words;
    std::int64_t since = 1;
    std::int64_t until = std::numeric_limits<std::int64_t>::max();
};

std::vector<std::string> choicesOf(const Node& node, std::string_view attribute, std::int64_t opset) {
    static const std::vector<Choice> all{
        {"", "auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"}},
        {"BitShift", "direction", {"LEFT", "RIGHT"}},
        {"DepthToSpace", "mode", {"DCR", "CRD"}},
        {"Gelu", "approximate", {"none", "tanh"}},
        {"GridSample", "mode", {"nearest"}},
        {"GridSample", "mode", {"bilinear", "bicubic"}, 1, 20},
        {"GridSample", "mode", {"linear", "cubic"}, 20},
        {"GridSample", "padding_mode", {"zeros", "border", "reflection"}},
        {"GRU", "direction", {"forward", "reverse", "bidirectional"}},
        {"LSTM", "direction", {"forward", "reverse", "bidirectional"}},
        {"RNN", "direction", {"forward", "reverse", "bidirectional"}},
        {"Pad", "mode", {"constant", "reflect", "edge"}},
        {"Pad", "mode", {"wrap"}, 19},
        {"Resize", "mode", {"nearest", "linear"}},
        {"Resize", "mode", {"cubic"}, 11},
        {"Resize", "nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"}},
        {"Resize",
         "coordinate_transformation_mode",
         {"half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric", "tf_crop_and_resize"}},
        {"Resize", "coordinate_transformation_mode", {"tf_half_pixel_for_nn"}, 1, 13},
        {"Resize", "coordinate_transformation_mode", {"half_pixel_symmetric"}, 19},
        {"Resize", "keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"}},
        {"RoiAlign", "mode", {"avg", "max"}},
        {"RoiAlign", "coordinate_transformation_mode", {"half_pixel", "output_half_pixel"}},
        {"ScatterElements", "reduction", {"none", "add", "mul"}},
        {"ScatterElements", "reduction", {"max", "min"}, 18},
        {"ScatterND", "reduction", {"none", "add", "mul"}},
        {"ScatterND", "reduction", {"max", "min"}, 18}};
    std::vector<std::string> words;
    for (const Choice& choice :
         node.domain().empty() && !node.op->function ? std::span(all) : std::span<const Choice>()) {
        if ((choice.type.empty() || choice.type == node.type()) && choice.attribute == attribute &&
            opset >= choice.since && opset < choice.until)
            words.insert(words.end(), choice.words.begin(), choice.words.end());
    }
    return words;
}

bool namesElementType(std::string_view attribute) {
    return attribute == "to" || attribute == "dtype" || attribute == "output_dtype";
}

/// Other for one that holds no numbers or strings. An empty list is taken for one of whole numbers.
AttributeKind storedKind(const Attribute& attribute) {
    using enum AttributeKind;
    const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data);
    if (scalars == nullptr)
        return Other;
    const std::size_t index = scalars->empty() ? 0 : scalars->front().index();
    return attribute.isList ? std::array{Ints, Floats, Strings}.at(index)
                            : std::array{Int, Float, String}.at(index);
}

/// By name. An attribute whose kind nothing tells has none.
std::map<std::string, std::optional<AttributeKind>> kindsOf(const Model& model, const Node& node) {
    std::map<std::string, std::optional<AttributeKind>> kinds;
    const std::int64_t opset = opsetIn(model, node.graph, node.domain()).value_or(0);
    if (const auto signature =
            node.op->schemaVersion > 0 ? signatureOf(node.domain(), node.type(), opset) : std::nullopt)
        kinds.insert(signature->attributes.begin(), signature->attributes.end());
    for (const std::vector<Attribute>* list : {&node.attributes, &node.op->defaults}) {
        for (const Attribute& attribute : *list)
            kinds.emplace(attribute.name, storedKind(attribute));
    }
    const RuntimeOperator* ofRuntime =
        node.op->schemaVersion == 0 ? findRuntimeOperator(node.domain(), node.type()) : nullptr;
    for (const RuntimeOperator::Parameter& parameter :
         parametersIn(ofRuntime != nullptr ? ofRuntime->attributes : ""))
        kinds.emplace(parameter.name, std::nullopt);
    return kinds;
}

std::string kindText(std::optional<AttributeKind> kind) {
    constexpr std::array texts{"a whole number",          "a number",          "a word",
                               "a list of whole numbers", "a list of numbers", "a list of words"};
    return kind ? texts.at(static_cast<std::size_t>(*kind)) : "a number, a word or a list";
}

std::string spellAttribute(const Attribute* attribute) {
    if (const auto* reference =
            attribute != nullptr ? std::get_if<Attribute::Reference>(&attribute->data) : nullptr)
        return '@' + reference->name;
    const auto* scalars = attribute != nullptr ? std::get_if<std::vector<Scalar>>(&attribute->data) : nullptr;
    std::vector<std::string> items;
    for (const Scalar& scalar : scalars != nullptr ? std::span(*scalars) : std::span<const Scalar>()) {
        if (const auto* whole = std::get_if<std::int64_t>(&scalar)) {
            const bool isType = namesElementType(attribute->name) && *whole > 0 && *whole < 256;
            const std::string_view type =
                isType ? elementTypeName(elementTypeFromOnnx(static_cast<int>(*whole))) : "";
            items.push_back(type.empty() ? std::to_string(*whole) : std::string(type));
        } else {
            const auto* real = std::get_if<double>(&scalar);
            items.push_back(real != nullptr ? fmt::to_string(static_cast<float>(*real))
                                            : std::get<std::string>(scalar));
        }
    }
    return scalars != nullptr && attribute->isList ? fmt::format("[{}]", fmt::join(items, ", "))
                                                   : fmt::to_string(fmt::join(items, ""));
}

template <typename Item>
std::optional<Item> parseItem(std::string_view text) {
    text = trimmed(text);
    if constexpr (std::is_same_v<Item, std::string>) {
        const bool isQuoted =
            text.size() > 1 && text.front() == text.back() && (text.front() == '\'' || text.front() == '"');
        return std::string(isQuoted ? text.substr(1, text.size() - 2) : text);
    } else {
        if (equalIgnoringCase(text, "true") || equalIgnoringCase(text, "false"))
            return equalIgnoringCase(text, "true") ? 1 : 0;
        text.remove_prefix(text.starts_with('+') ? 1 : 0);
        // Attributes hold floats in 32 bits.
        std::conditional_t<std::is_integral_v<Item>, Item, float> number{};
        const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
        return read.ec == std::errc() && read.ptr == text.data() + text.size() ? std::optional<Item>(number)
                                                                               : std::nullopt;
    }
}

template <typename Item>
std::optional<std::vector<Item>> parseList(std::string_view text) {
    if (text.size() > 1 &&
        ((text.front() == '[' && text.back() == ']') || (text.front() == '(' && text.back() == ')')))
        text = trimmed(text.substr(1, text.size() - 2));
    const char separator = text.find(',') == std::string_view::npos ? ' ' : ',';
    std::vector<Item> items;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        const std::optional<Item> item = parseItem<Item>(text.substr(0, end));
        if (!item)
            return std::nullopt;
        items.push_back(*item);
        text = trimmed(text.substr(std::min(end + 1, text.size())));
    }
    return items;
}

std::optional<NewAttribute> parseAttribute(const std::string& name, std::string_view text,
                                           std::optional<AttributeKind> kind) {
    using enum AttributeKind;
    const auto named = [&](const auto& value) {
        return value ? std::optional(NewAttribute{name, *value}) : std::nullopt;
    };
    if (!kind) {
        const bool isList = text.starts_with('[') || text.starts_with('(');
        for (const AttributeKind guess :
             isList ? std::array{Ints, Floats, Strings} : std::array{Int, Float, String}) {
            if (std::optional<NewAttribute> parsed = parseAttribute(name, text, guess))
                return parsed;
        }
    }
    if (const ElementType type = elementTypeNamed(text);
        kind == Int && namesElementType(name) && type != ElementType::Unknown)
        return NewAttribute{name, static_cast<std::int64_t>(type)};
    switch (kind.value_or(Other)) {
    case Int: return named(parseItem<std::int64_t>(text));
    case Float: return named(parseItem<double>(text));
    case String: return named(parseItem<std::string>(text));
    case Ints: return named(parseList<std::int64_t>(text));
    case Floats: return named(parseList<double>(text));
    case Strings: return named(parseList<std::string>(text));
    default: return std::nullopt;
    }
}

/// Nothing is for removing it.
Result<std::optional<NewAttribute>> attributeFor(const Model& model, const Node& node,
                                                 const SetAttribute& edit,
                                                 std::optional<AttributeKind> kind) {
    const std::string subject = fmt::format("'{}' of {}", printable(edit.name), model.mention(node.id));
    if (kind >= AttributeKind::Tensor)
        return failure(subject + " holds a tensor or a body, which cannot be set as text");
    const std::string_view text = trimmed(edit.value);
    if (text == "None")
        return std::nullopt;
    std::optional<NewAttribute> parsed = text.empty() ? std::nullopt : parseAttribute(edit.name, text, kind);
    if (!parsed)
        return failure(fmt::format("{} takes {}, and not '{}'", subject, kindText(kind), printable(text)));
    return parsed;
}

} // namespace

std::vector<SettableAttribute> settableAttributes(const Model& model, NodeId node) {
    const Node& of = model[node];
    const auto in = [](const std::vector<Attribute>& list, const std::string& name) {
        const auto found = std::ranges::find(list, name, &Attribute::name);
        return found == list.end() ? nullptr : &*found;
    };
    std::vector<SettableAttribute> attributes;
    for (const auto& [name, kind] : kindsOf(model, of)) {
        if (kind < AttributeKind::Tensor && !of.op->isConstant)
            attributes.push_back({name, kindText(kind), spellAttribute(in(of.attributes, name)),
                                  spellAttribute(in(of.op->defaults, name)),
                                  choicesOf(of, name, opsetIn(model, of.graph, "").value_or(1))});
    }
    return attributes;
}

Result<void> checkChoices(const Node& node, std::int64_t opset) {
    for (const Attribute& attribute : node.attributes) {
        const std::vector<std::string> words = storedKind(attribute) == AttributeKind::String
                                                   ? choicesOf(node, attribute.name, opset)
                                                   : std::vector<std::string>();
        if (!words.empty() && std::ranges::count(words, spellAttribute(&attribute)) == 0)
            return failure(fmt::format("its {} is one of {}, and not '{}'", attribute.name,
                                       fmt::join(words, ", "), printable(spellAttribute(&attribute))));
    }
    return {};
}

Result<Edited> make(const ModelPtr& model, const SetAttribute& edit, const Control& control) {
    const Result<std::vector<NodeId>> nodes = nodesMatching(*model, edit.query, control);
    if (!nodes || nodes->empty())
        return nodes.map([&](const auto&) { return nothingFound(model); });

    // A pattern matches the nodes around the ones that are meant too, and those lack the attribute.
    const bool isKnown = std::ranges::any_of(
        *nodes, [&](NodeId id) { return kindsOf(*model, (*model)[id]).contains(edit.name); });
    Blueprint blueprint{model};
    std::vector<NodeId> changed;
    bool isUnchecked = false;
    for (const NodeId id : *nodes) {
        const Node& node = (*model)[id];
        const auto kinds = kindsOf(*model, node);
        const auto kind = kinds.find(edit.name);
        if (kind == kinds.end() && (isKnown || node.op->schemaVersion > 0))
            continue;
        Result<std::optional<NewAttribute>> attribute =
            attributeFor(*model, node, edit, kind != kinds.end() ? kind->second : std::nullopt);
        if (!attribute)
            return errorOf(attribute);
        blueprint.attributes[id][edit.name] = std::move(*attribute);
        changed.push_back(id);
        isUnchecked = isUnchecked || node.op->schemaVersion == 0;
    }
    if (changed.empty()) {
        std::vector<std::string> names;
        for (const auto& entry : kindsOf(*model, (*model)[nodes->back()]))
            names.push_back(entry.first);
        return failure(fmt::format("{} has no attribute '{}'; it has {}", model->mention(nodes->back()),
                                   printable(edit.name), names.empty() ? "none" : quotedList(names)));
    }
    const std::string summary =
        fmt::format("{} {} {} {}", trimmed(edit.value) == "None" ? "Removed" : "Set", printable(edit.name),
                    trimmed(edit.value) == "None" ? "from" : "on", counted(changed.size(), "node"));
    return realize(std::move(blueprint), summary, control)
        .and_then([&](Edited edited) { return followTypes(std::move(edited), changed, control); })
        .and_then([&](Edited edited) { return refuseFaults(std::move(edited), changed, control); })
        .map([&](Edited edited) {
            if (changed.size() < nodes->size())
                edited.summary += fmt::format(", of {} that match", groupedDigits(nodes->size()));
            if (isUnchecked)
                edited.warnings.emplace_back(
                    "ONNX has no schema for the operator, so the attribute is not checked");
            return edited;
        });
}

} // namespace opscope
