#include "core/analysis/field_context.h"
#include "core/analysis/fields.h"
#include "core/graph/operator_classes.h"

#include <algorithm>
#include <array>
#include <utility>

namespace opscope {
namespace {

using Context = const FieldContext&;

std::int64_t countSeen(std::span<const NodeId> nodes, Context context) {
    return context.withoutConstants
               ? std::ranges::count_if(nodes, [&](NodeId id) { return context.sees(id); })
               : std::ssize(nodes);
}

bool isParameter(const Value& value, Context context) {
    return value.isInitializer || (context.withoutConstants && value.isConstant);
}

Datum parametersOf(const Node& node, Context context) {
    std::vector<Datum> parameters;
    for (const ValueId input : node.inputs) {
        if (input && isParameter(context.model[input], context))
            parameters.push_back({input});
    }
    return context.scratch.keep(std::move(parameters));
}

Datum parameterCountOf(const Node& node, Context context) {
    return {std::int64_t{std::ranges::count_if(
        node.inputs, [&](ValueId input) { return input && isParameter(context.model[input], context); })}};
}

Datum isOfClass(std::string_view field, const Node& node) {
    return {classOfField(field)->has(*node.op)};
}

Datum attributesOf(const Node& node, Context /*context*/) {
    return {Datum::AttributesOf{&node}};
}

Datum isAtBoundary(const Node& node, Context context) {
    return {countSeen(context.model.producers[node.id.index], context) == 0 ||
            context.model.consumers[node.id.index].empty()};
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

Datum outputIndexOf(const Value& value, Context context) {
    return context.sees(value.producer) ? Datum{std::int64_t{value.outputIndex}} : Datum();
}

Datum writerOf(const Value& value, Context context) {
    return context.sees(value.producer) ? Datum{value.producer} : Datum{Datum::None()};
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
     [](const Node& node, Context context) {
         return Datum{countSeen(context.model.producers[node.id.index], context)};
     }},
    {"fan_out", Sort::Number, "how many nodes read it",
     [](const Node& node, Context context) {
         return Datum{countSeen(context.model.consumers[node.id.index], context)};
     }},
    {"is_computing_op",
     Sort::Boolean,
     "Conv, ConvTranspose, Gemm, MatMul or Attention",
     [](const Node& node, Context) { return Datum{node.op->isComputing}; },
     {.isOfOperator = true, .phrase = "a computing operator"}},
    {"is_passive",
     Sort::Boolean,
     "it moves or picks elements, and computes none",
     [](const Node& node, Context) { return isOfClass("is_passive", node); },
     {.isOfOperator = true, .phrase = "a passive operator"}},
    {"is_activation",
     Sort::Boolean,
     "Relu, Sigmoid, Gelu and the like",
     [](const Node& node, Context) { return isOfClass("is_activation", node); },
     {.isOfOperator = true, .phrase = "an activation"}},
    {"is_elementwise",
     Sort::Boolean,
     "it works on each element by itself",
     [](const Node& node, Context) { return isOfClass("is_elementwise", node); },
     {.isOfOperator = true, .phrase = "an elementwise operator"}},
    {"is_linear_activation",
     Sort::Boolean,
     "Relu or Clip",
     [](const Node& node, Context) { return isOfClass("is_linear_activation", node); },
     {.isOfOperator = true, .phrase = "a linear activation"}},
    {"is_shape_arithmetic",
     Sort::Boolean,
     "it only computes shapes",
     [](const Node& node, Context context) {
         return Datum{context.analyses.shapeArithmetic()[node.id.index]};
     },
     {.phrase = "shape arithmetic"}},
    {"is_boundary",
     Sort::Boolean,
     "no node feeds it, or none reads it",
     isAtBoundary,
     {.phrase = "at the graph's boundary"}},
    {"num_of_input", Sort::Number, "how many inputs it has",
     [](const Node& node, Context) { return Datum{std::int64_t{std::ssize(node.inputs)}}; }},
    {"num_of_output", Sort::Number, "how many outputs it has",
     [](const Node& node, Context) { return Datum{std::int64_t{std::ssize(node.outputs)}}; }},
    {"num_of_parameter", Sort::Number, "how many of its inputs are parameters", parameterCountOf},
    {"parameters", Sort::Values, "those of its inputs that are parameters", parametersOf},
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
     [](const Value& value, Context context) { return Datum{isParameter(value, context)}; }},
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
