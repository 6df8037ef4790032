#include "core/query/fields.h"

#include <algorithm>
#include <array>

namespace opscope {
namespace {

constexpr auto fields = std::to_array<FieldInfo>({
    {"type", Sort::Node, Field::Type, Sort::String, "the operator type"},
    {"name", Sort::Node, Field::Name, Sort::String, "the node's name"},
    {"scope", Sort::Node, Field::Scope, Sort::String, "the module path"},
    {"domain", Sort::Node, Field::Domain, Sort::String, "the operator's domain, empty for ONNX's own"},
    {"id", Sort::Node, Field::Id, Sort::String, "the node's place in the file"},
    {"fan_in", Sort::Node, Field::FanIn, Sort::Number, "how many nodes feed it"},
    {"fan_out", Sort::Node, Field::FanOut, Sort::Number, "how many nodes read it"},
    {"is_computing_op", Sort::Node, Field::IsComputingOp, Sort::Boolean,
     "Conv, ConvTranspose, Gemm, MatMul or Attention"},
    {"is_boundary", Sort::Node, Field::IsBoundary, Sort::Boolean, "no node feeds it, or none reads it"},
    {"inputs", Sort::Node, Field::Inputs, Sort::Values, "the values that it reads"},
    {"outputs", Sort::Node, Field::Outputs, Sort::Values, "the values that it writes"},
    {"attr", Sort::Node, Field::Attributes, Sort::Attributes, "attributes, with their defaults"},
    {"attributes", Sort::Node, Field::Attributes, Sort::Attributes, "the same as attr"},
    {"name", Sort::Value, Field::Name, Sort::String, "the value's name"},
    {"dtype", Sort::Value, Field::Dtype, Sort::String, "the element type, such as float32"},
    {"shape", Sort::Value, Field::Shape, Sort::List, "the dimensions"},
    {"rank", Sort::Value, Field::Rank, Sort::Number, "the number of dimensions"},
    {"value", Sort::Value, Field::Value, Sort::Any, "a constant's elements"},
    {"index", Sort::Value, Field::Index, Sort::Number, "its place among its producer's outputs"},
    {"is_constant", Sort::Value, Field::IsConstant, Sort::Boolean,
     "an initializer or the output of a Constant"},
    {"is_parameter", Sort::Value, Field::IsParameter, Sort::Boolean, "an initializer"},
    {"is_graph_input", Sort::Value, Field::IsGraphInput, Sort::Boolean, "an input of its graph"},
    {"is_graph_output", Sort::Value, Field::IsGraphOutput, Sort::Boolean, "an output of its graph"},
    {"source_op", Sort::Value, Field::SourceOp, Sort::Node, "the node that writes it"},
    {"dest_ops", Sort::Value, Field::DestOps, Sort::Nodes, "the nodes that read it"},
});

constexpr auto functions = std::to_array<FunctionInfo>({
    {"len", Function::Len, false, 1, 1, Sort::Number, "the length of a list or string"},
    {"known", Function::Known, false, 1, 1, Sort::Boolean, "whether the file tells it"},
    {"abs", Function::Abs, false, 1, 1, Sort::Number, "a number without its sign"},
    {"range", Function::Range, false, 1, 2, Sort::List, "the whole numbers from one up to another"},
    {"require", Function::Require, false, 2, 2, Sort::Boolean,
     "a condition, and why a rule passes over what fails it"},
    {"broadcasts_to", Function::BroadcastsTo, false, 2, 2, Sort::Boolean,
     "whether one value fits another's shape without widening it"},
    {"reduced_axes", Function::ReducedAxes, false, 1, 1, Sort::List,
     "the axes that a reduction works on, counted from the end"},
    {"undoes", Function::Undoes, false, 2, 2, Sort::Boolean,
     "whether one Transpose puts back what another moved"},
    {"startswith", Function::StartsWith, true, 1, 1, Sort::Boolean, "whether a string starts so"},
    {"endswith", Function::EndsWith, true, 1, 1, Sort::Boolean, "whether a string ends so"},
    {"lower", Function::Lower, true, 0, 0, Sort::String, "a string in lower case"},
    {"get", Function::Get, true, 1, 2, Sort::Any, "an attribute, or a fallback"},
});

constexpr auto keywords = std::to_array<std::string_view>({
    "from", "through", "to",    "down",  "up",        "greedy", "via",       "length", "and",
    "or",   "not",     "in",    "is",    "lambda",    "any",    "none",      "True",   "False",
    "None", "let",     "find",  "where", "contained", "const",  "input",     "op",     "repeat",
    "next", "first",   "same",  "min",   "graph",     "edges",  "exclusive", "search", "linked",
    "used", "scoped",  "users", "stop",  "exclude",   "hide",   "replace",
});

} // namespace

std::span<const FieldInfo> fieldTable() {
    return fields;
}

std::span<const FunctionInfo> functionTable() {
    return functions;
}

const FieldInfo* findField(Sort owner, std::string_view name) {
    const auto* found = std::ranges::find_if(fields, [&](const FieldInfo& info) {
        return info.name == name && (owner == Sort::Any || info.owner == owner);
    });
    return found == fields.end() ? nullptr : found;
}

const FunctionInfo* findFunction(std::string_view name, bool isMethod) {
    const auto* found = std::ranges::find(functions, name, &FunctionInfo::name);
    return found == functions.end() || found->isMethod != isMethod ? nullptr : found;
}

std::string_view fieldName(Field field) {
    return std::ranges::find(fields, field, &FieldInfo::field)->name;
}

const FunctionInfo& functionInfo(Function function) {
    return *std::ranges::find(functions, function, &FunctionInfo::function);
}

Sort elementSort(Sort list) {
    switch (list) {
    case Sort::Nodes: return Sort::Node;
    case Sort::Values: return Sort::Value;
    case Sort::String: return Sort::String;
    default: return Sort::Any;
    }
}

bool isKeyword(std::string_view word) {
    return std::ranges::find(keywords, word) != keywords.end();
}

} // namespace opscope
