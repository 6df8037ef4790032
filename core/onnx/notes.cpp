#include "core/onnx/notes.h"

#include "core/base/text.h"
#include "core/graph/nesting.h"
#include "core/onnx/model_source.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/runtime_operators.h"
#include "core/onnx/signatures.h"
#include "core/onnx/version.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <onnx/defs/schema.h>

namespace opscope {
namespace {

using onnx::OpSchema;

/// `number` is that of metadata_props, for an ONNX that is older than the field.
template <typename Proto>
void addNotes(Notes& notes, const Proto& proto, [[maybe_unused]] int number) {
    if (!proto.doc_string().empty())
        notes.doc += (notes.doc.empty() ? "" : "\n") + proto.doc_string();
    if constexpr (requires { proto.metadata_props(); }) {
        for (const onnx::StringStringEntryProto& entry : proto.metadata_props())
            notes.metadata.emplace_back(entry.key(), entry.value());
    } else {
        for (const std::string& bytes : unknownFields(proto.unknown_fields(), number)) {
            if (onnx::StringStringEntryProto entry; entry.ParseFromString(bytes))
                notes.metadata.emplace_back(entry.key(), entry.value());
        }
    }
}

void addField(Notes& notes, std::string name, std::string text) {
    if (!text.empty())
        notes.fields.emplace_back(std::move(name), std::move(text));
}

const onnx::GraphProto* protoOfBody(const Model& model, const Graph& graph) {
    const Node& owner = model[graph.owner];
    auto next = owner.bodies.begin();
    const onnx::GraphProto* found = nullptr;
    for (const onnx::AttributeProto& attribute : partsOf(model).nodes[owner.id.index]->attribute()) {
        if (!attribute.ref_attr_name().empty())
            continue;
        if (attribute.has_g() && *next++ == graph.id)
            found = &attribute.g();
        for (const onnx::GraphProto& body : attribute.graphs())
            found = *next++ == graph.id ? &body : found;
    }
    return found;
}

/// Schemas keep the indentation of the source that they stand in, which Markdown would take for code.
std::string unindented(std::string_view text) {
    std::vector<std::string_view> lines;
    std::size_t indent = std::string_view::npos;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(text.substr(0, end));
        if (lines.size() > 1)
            indent = std::min(indent, lines.back().find_first_not_of(' '));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    std::string result;
    for (const std::string_view line : lines)
        result.append(line.substr(std::min({indent, line.find_first_not_of(' '), line.size()}))).append("\n");
    return std::string(trimmed(result));
}

std::vector<Manual::Entry> entriesOf(const std::vector<OpSchema::FormalParameter>& parameters) {
    std::vector<Manual::Entry> entries;
    for (const OpSchema::FormalParameter& parameter : parameters) {
        std::string kind = parameter.GetTypeStr();
        if (parameter.GetOption() != OpSchema::Single)
            kind += parameter.GetOption() == OpSchema::Optional ? ", optional" : ", any number";
        entries.push_back({parameter.GetName(), kind, unindented(parameter.GetDescription())});
    }
    return entries;
}

Manual::Entry entryOf(const OpSchema::TypeConstraintParam& constraint) {
    std::vector<std::string> types;
    for (const std::string& type : constraint.allowed_type_strs)
        types.push_back(type.starts_with("tensor(") ? type.substr(7, type.size() - 8) : type);
    return {constraint.type_param_str, fmt::to_string(fmt::join(types, ", ")), constraint.description};
}

std::vector<Manual::Entry> entriesNamed(std::string_view list) {
    std::vector<Manual::Entry> entries;
    for (const auto& [name, isOptional, isVariadic] : parametersIn(list))
        entries.push_back(
            {std::string(name), isVariadic ? "any number" : (isOptional ? "optional" : ""), {}});
    return entries;
}

} // namespace

void prepareNotes(const Model& model) {
    partsOf(model);
}

Notes notesOf(const Model& model) {
    const onnx::ModelProto& proto = *partsOf(model).model;
    Notes notes;
    addNotes(notes, proto, 14);
    addNotes(notes, proto.graph(), 16);
    addField(notes, "Graph", proto.graph().name());
    addField(notes, "Domain", proto.domain());
    addField(notes, "Version", proto.model_version() == 0 ? "" : std::to_string(proto.model_version()));
    return notes;
}

Notes notesOf(const Model& model, GraphId graph) {
    Notes notes;
    if (model[graph].isFunction) {
        const onnx::FunctionProto& function = *partsOf(model).functions.at(graph);
        addNotes(notes, function, 14);
        addField(notes, "Domain", function.domain());
        std::vector<std::string> names(function.attribute().begin(), function.attribute().end());
        for (const onnx::AttributeProto& attribute : defaultsOf(function))
            names.push_back(attribute.name());
        addField(notes, "Attributes", fmt::to_string(fmt::join(names, ", ")));
    } else if (const onnx::GraphProto* body =
                   model[graph].owner ? protoOfBody(model, model[graph]) : nullptr) {
        addNotes(notes, *body, 16);
        addField(notes, "Graph", body->name());
    }
    return notes;
}

Notes notesOf(const Model& model, NodeId node) {
    const onnx::NodeProto& proto = *partsOf(model).nodes[node.index];
    Notes notes;
    addNotes(notes, proto, 9);
    for (const onnx::AttributeProto& attribute : proto.attribute())
        addField(notes, "On " + attribute.name(), attribute.doc_string());
    return notes;
}

Notes notesOf(const Model& model, ValueId value) {
    const SourceParts& parts = partsOf(model);
    const SourceParts::OfValue& source = parts.values[value.index];
    Notes notes;
    if (source.declaration != nullptr) {
        addNotes(notes, *source.declaration, 4);
        addField(notes, "Denotation", source.declaration->type().denotation());
        for (int axis = 0; const auto& dimension : source.declaration->type().tensor_type().shape().dim())
            addField(notes, fmt::format("Axis {}", axis++), dimension.denotation());
    }
    if (source.weight != nullptr) {
        addNotes(notes, *source.weight, 16);
        for (const onnx::StringStringEntryProto& entry : source.weight->external_data())
            addField(notes, "External " + entry.key(), entry.value());
    }
    for (const auto& annotation : parts.graphs[model[value].graph.index].lists->quantization_annotation()) {
        if (annotation.tensor_name() != model[value].name)
            continue;
        for (const onnx::StringStringEntryProto& entry : annotation.quant_parameter_tensor_names())
            addField(notes, entry.key(), entry.value());
    }
    return notes;
}

std::optional<Manual> manualOf(const Model& model, NodeId node) {
    const Operator& op = *model[node].op;
    if (const RuntimeOperator* ofRuntime = findRuntimeOperator(op.domain, op.type);
        ofRuntime != nullptr && op.schemaVersion == 0 && !op.function)
        return Manual{.description = std::string(ofRuntime->description),
                      .attributes = entriesNamed(ofRuntime->attributes),
                      .inputs = entriesNamed(ofRuntime->inputs),
                      .outputs = entriesNamed(ofRuntime->outputs)};
    const OpSchema* schema = op.schemaVersion > 0
                                 ? onnx::OpSchemaRegistry::Schema(op.type, op.schemaVersion, op.domain)
                                 : onnx::OpSchemaRegistry::Schema(op.type, op.domain);
    if (op.function || schema == nullptr)
        return std::nullopt;

    Manual manual{.since = schema->SinceVersion(),
                  .isDeprecated = schema->Deprecated(),
                  .description = unindented(schema->doc() != nullptr ? schema->doc() : ""),
                  .inputs = entriesOf(schema->inputs()),
                  .outputs = entriesOf(schema->outputs())};
    const std::int64_t opset = opsetIn(model, model[node].graph, op.domain).value_or(0);
    if (op.schemaVersion == 0)
        manual.caveat =
            fmt::format("opset {} has no such operator; shown is that of opset {}, which may differ", opset,
                        manual.since);
    else if (opset > newestKnownOpset(op.domain))
        manual.caveat = fmt::format("the model uses opset {}, which ONNX {} does not know; shown is opset {}",
                                    opset, onnxVersion(), manual.since);
    for (const auto& [name, attribute] : schema->attributes()) {
        const std::string kind = asciiLower(onnx::AttributeProto::AttributeType_Name(attribute.type));
        manual.attributes.push_back(
            {name, kind + (attribute.required ? ", required" : ""), unindented(attribute.description)});
    }
    std::ranges::sort(manual.attributes, {}, &Manual::Entry::name);
    for (const OpSchema::TypeConstraintParam& constraint : schema->typeConstraintParams())
        manual.types.push_back(entryOf(constraint));
    return manual;
}

} // namespace opscope
