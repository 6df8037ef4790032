#include "core/edit/attributes.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/edit/attribute_text.h"
#include "core/edit/changes.h"
#include "core/graph/nesting.h"
#include "core/onnx/runtime_operators.h"
#include "core/onnx/signatures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

/// A function's attributes have the kinds of those that refer to them.
void addKindsUsedIn(const Model& model, const Graph& graph,
                    std::map<std::string, std::optional<AttributeKind>>& kinds) {
    for (const NodeId id : graph.nodes) {
        const Node& node = model[id];
        for (const Attribute& attribute : node.attributes) {
            const auto* reference = std::get_if<Attribute::Reference>(&attribute.data);
            const auto signature = reference != nullptr && node.op->schemaVersion > 0
                                       ? signatureOf(node.domain(), node.type(), node.op->schemaVersion)
                                       : std::nullopt;
            if (signature && signature->attributes.contains(attribute.name))
                kinds.emplace(reference->name, signature->attributes.at(attribute.name));
        }
        for (const GraphId body : node.bodies)
            addKindsUsedIn(model, model[body], kinds);
    }
}

/// By name. An attribute whose kind nothing tells has none.
std::map<std::string, std::optional<AttributeKind>> kindsOf(const Model& model, const Node& node) {
    std::map<std::string, std::optional<AttributeKind>> kinds;
    if (node.op->function)
        addKindsUsedIn(model, model[node.op->function], kinds);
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
        isUnchecked =
            isUnchecked || (node.op->schemaVersion == 0 && (!node.op->function || kind == kinds.end()));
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
