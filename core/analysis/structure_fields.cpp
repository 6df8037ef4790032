#include "core/analysis/field_context.h"
#include "core/analysis/fields.h"

#include <algorithm>
#include <array>
#include <utility>

namespace opscope {
namespace {

using Context = const FieldContext&;

Datum countOf(std::span<const NodeId> nodes) {
    return {std::int64_t{std::ssize(nodes)}};
}

Datum attributesOf(const Node& node, Context /*context*/) {
    return {Datum::AttributesOf{&node}};
}

Datum isAtBoundary(const Node& node, Context context) {
    return {context.model.producers[node.id.index].empty() || context.model.consumers[node.id.index].empty()};
}

Datum dtypeOf(const Value& value, Context context) {
    return value.type.dtype().empty() ? context.uninferred() : Datum{value.type.dtype()};
}

Datum dimensionsOf(const Value& value, Context context) {
    const std::optional<Shape>& shape = value.type.shape;
    const Datum sizes = shape ? Datum{std::span<const Dimension>(*shape)} : Datum();
    return shape && std::ranges::all_of(*shape, &Dimension::known) ? sizes : context.uninferred(sizes);
}

Datum rankOf(const Value& value, Context context) {
    return value.type.shape ? Datum{std::int64_t{std::ssize(*value.type.shape)}} : context.uninferred();
}

Datum outputIndexOf(const Value& value, Context /*context*/) {
    return value.producer ? Datum{std::int64_t{value.outputIndex}} : Datum();
}

Datum writerOf(const Value& value, Context /*context*/) {
    return value.producer ? Datum{value.producer} : Datum{Datum::None()};
}

Datum readersOf(const Value& value, Context context) {
    std::vector<Datum> readers;
    NodeId last;
    for (const Use& use : context.model.uses[value.id.index]) {
        if (std::exchange(last, use.node) != use.node)
            readers.push_back({use.node});
    }
    return context.scratch.keep(std::move(readers));
}

constexpr auto fieldsOfStructure = std::to_array<FieldInfo>({
    {"type",
     Sort::String,
     "the operator type",
     [](const Node& node, Context) { return Datum{std::string_view(node.type())}; },
     {.isOfOperator = true}},
    {"name", Sort::String, "the node's name",
     [](const Node& node, Context) { return Datum{std::string_view(node.name)}; }},
    {"scope", Sort::String, "the module path",
     [](const Node& node, Context) { return Datum{std::string_view(node.scope)}; }},
    {"domain",
     Sort::String,
     "the operator's domain, empty for ONNX's own",
     [](const Node& node, Context) { return Datum{std::string_view(node.domain())}; },
     {.isOfOperator = true}},
    {"id", Sort::String, "the node's place in the file",
     [](const Node& node, Context context) { return context.scratch.keep(context.model.idText(node.id)); }},
    {"fan_in", Sort::Number, "how many nodes feed it",
     [](const Node& node, Context context) { return countOf(context.model.producers[node.id.index]); }},
    {"fan_out", Sort::Number, "how many nodes read it",
     [](const Node& node, Context context) { return countOf(context.model.consumers[node.id.index]); }},
    {"is_computing_op",
     Sort::Boolean,
     "Conv, ConvTranspose, Gemm, MatMul or Attention",
     [](const Node& node, Context) { return Datum{node.op->isComputing}; },
     {.isOfOperator = true, .phrase = "a computing operator"}},
    {"is_boundary",
     Sort::Boolean,
     "no node feeds it, or none reads it",
     isAtBoundary,
     {.phrase = "at the graph's boundary"}},
    {"inputs", Sort::Values, "the values that it reads",
     [](const Node& node, Context) { return Datum{std::span<const ValueId>(node.inputs)}; }},
    {"outputs", Sort::Values, "the values that it writes",
     [](const Node& node, Context) { return Datum{std::span<const ValueId>(node.outputs)}; }},
    {"attr", Sort::Attributes, "attributes, with their defaults", attributesOf},
    {"attributes", Sort::Attributes, "the same as attr", attributesOf, {.synonymOf = "attr"}},

    {"name", Sort::String, "the value's name",
     [](const Value& value, Context) { return Datum{std::string_view(value.name)}; }},
    {"dtype", Sort::String, "the element type, such as float32", dtypeOf},
    {"shape", Sort::List, "the dimensions", dimensionsOf},
    {"rank", Sort::Number, "the number of dimensions", rankOf},
    {"value", Sort::Any, "a constant's elements",
     [](const Value& value, Context context) { return context.elements(value.id); }},
    {"index", Sort::Number, "its place among its producer's outputs", outputIndexOf},
    {"is_constant", Sort::Boolean, "an initializer or the output of a Constant",
     [](const Value& value, Context) { return Datum{value.isConstant}; }},
    {"is_parameter", Sort::Boolean, "an initializer",
     [](const Value& value, Context) { return Datum{value.isInitializer}; }},
    {"is_graph_input", Sort::Boolean, "an input of its graph",
     [](const Value& value, Context) { return Datum{value.isGraphInput}; }},
    {"is_graph_output", Sort::Boolean, "an output of its graph",
     [](const Value& value, Context) { return Datum{value.isGraphOutput}; }},
    {"source_op", Sort::Node, "the node that writes it", writerOf},
    {"dest_ops", Sort::Nodes, "the nodes that read it", readersOf},
});

} // namespace

std::span<const FieldInfo> structureFields() {
    return fieldsOfStructure;
}

} // namespace opscope
