#include "core/query/checks.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

struct OtherNames {
    std::string_view field;
    Sort owner;
    /// With a space at each end.
    std::string_view words;
};

constexpr auto otherNames = std::to_array<OtherNames>({
    {"fan_out", Sort::Node,
     " consumers consumer num_consumers users uses readers successors children downstream out_degree "
     "dest_ops get_downstream_operations "},
    {"fan_in", Sort::Node,
     " producers producer num_producers predecessors parents upstream in_degree get_upstream_operations "},
    {"type", Sort::Node, " op_type optype op kind operator "},
    {"attr", Sort::Node, " attrs attribute "},
    {"scope", Sort::Node, " module namespace "},
    {"parameters", Sort::Node, " weights initializers params "},
    {"dest_ops", Sort::Value, " consumers consumer users uses readers fan_out "},
    {"source_op", Sort::Value, " producer producers parent node op "},
    {"rank", Sort::Value, " ndim ndims "},
    {"shape", Sort::Value, " dims size sizes "},
    {"dtype", Sort::Value, " type elem_type data_type "},
    {"is_parameter", Sort::Value, " is_initializer is_weight "},
    {"value", Sort::Value, " data values const_value "},
});

void checkPattern(const Expr& pattern) {
    const auto* text = std::get_if<std::string>(&meaningOf(pattern).literal);
    if (text == nullptr)
        throw SyntaxError("'=~' takes a regular expression in quotes", pattern.origin);
    if (const RE2 compiled(*text, RE2::Quiet); !compiled.ok())
        throw SyntaxError("this is not a regular expression: " + printable(compiled.error()), pattern.origin);
}

} // namespace

std::string_view fieldKnownAs(Sort owner, std::string_view word) {
    const auto* found = std::ranges::find_if(otherNames, [&](const OtherNames& names) {
        return (owner == Sort::Any || names.owner == owner) &&
               names.words.find(fmt::format(" {} ", word)) != std::string_view::npos;
    });
    return found == otherNames.end() ? std::string_view() : found->field;
}

std::string nearestField(Sort owner, std::string_view word) {
    if (const std::string_view field = fieldKnownAs(owner, word); !field.empty())
        return std::string(field);
    if (const FieldInfo* inGroup = firstFieldIn(owner, word))
        return std::string(inGroup->name);
    std::vector<std::string> names;
    for (const FieldInfo& info : fieldTable()) {
        if (owner == Sort::Any || info.owner == owner)
            names.emplace_back(info.name);
    }
    return std::string(nearestName(word, names));
}

void checkNotAType(const Expr& expr) {
    if (expr.kind != Expr::Kind::Types)
        return;
    const std::string word = printable(expr.types.front().type);
    std::string advice;
    if (word == "true" || word == "false")
        advice = "write 'True' or 'False'";
    else if (const std::string_view field = fieldKnownAs(Sort::Node, word); !field.empty())
        advice = fmt::format("did you mean '{}'?", field);
    else if (findField(Sort::Value, word) != nullptr)
        advice =
            fmt::format("it is a field of a value, as in 'outputs[0].{0}' or, in a guard, 'v.{0}'", word);
    else
        advice = fmt::format("a string needs quotes, the nearest field is '{}', and 'let {} = …' before the "
                             "query would define it",
                             nearestField(Sort::Node, word), word);
    throw SyntaxError(
        fmt::format("'{}' is read as a test for an operator type, which makes no sense here; {}", word,
                    advice),
        expr.origin);
}

void checkIndexable(const Expr& expr) {
    if (expr.sort == Sort::Node || expr.sort == Sort::Value || expr.sort == Sort::Number ||
        expr.sort == Sort::Boolean)
        throw SyntaxError("this is not a list, so it has no items", expr.origin);
}

void checkComparison(const Expr& left, Operation operation, const Expr& right) {
    if (left.sort != Sort::Boolean || right.sort != Sort::Boolean || right.kind == Expr::Kind::Types) {
        checkNotAType(left);
        checkNotAType(right);
    }
    if (operation == Operation::Matches)
        checkPattern(right);
}

void checkCall(const Expr& call) {
    const FunctionInfo& info = functionInfo(call.function);
    const std::size_t given = call.operands.size() - (info.isMethod ? 1 : 0);
    if (given < info.fewestArguments || given > info.mostArguments) {
        throw SyntaxError(
            fmt::format("'{}' takes {}", info.name,
                        counted(given < info.fewestArguments ? info.fewestArguments : info.mostArguments,
                                "argument")),
            call.origin);
    }
    if (call.function == Function::Require) {
        if (!std::holds_alternative<std::string>(call.operands[1].literal))
            throw SyntaxError("'require' takes a condition and then its reason in quotes",
                              call.operands[1].origin);
        return;
    }
    const bool takesNodes = call.function == Function::ReducedAxes || call.function == Function::Undoes ||
                            call.function == Function::CarriesData;
    if (goesThroughList(call.function))
        checkIndexable(call.operands[0]);
    for (const Expr& operand :
         takesNodes || call.function == Function::BroadcastsTo ? call.operands : std::span<const Expr>()) {
        if (operand.sort != Sort::Any && operand.sort != (takesNodes ? Sort::Node : Sort::Value))
            throw SyntaxError(fmt::format("'{}' takes {}", info.name,
                                          takesNodes ? "nodes, such as x or $a.source_op"
                                                     : "values, such as $a or outputs[0]"),
                              operand.origin);
    }
    for (const Expr& operand : call.operands)
        checkNotAType(operand);
}

const FieldInfo& checkedField(Sort owner, std::string_view name, TextRange where) {
    if (const FieldInfo* info = findField(owner, name))
        return *info;
    const std::string word = printable(name);
    if (owner == Sort::Nodes || owner == Sort::Values)
        throw SyntaxError(
            fmt::format("a list has no field '{}'; pick an element first, as in '[0].{}'", word, word),
            where);
    if (owner != Sort::Node && owner != Sort::Value && owner != Sort::Any)
        throw SyntaxError(fmt::format("only nodes and values have fields, so there is no '{}' here", word),
                          where);
    throw SyntaxError(fmt::format("{} has no field '{}'; did you mean '{}'?",
                                  owner == Sort::Any ? "this" : (owner == Sort::Node ? "a node" : "a value"),
                                  word, nearestField(owner, word)),
                      where);
}

const FunctionInfo& checkedFunction(const Token& name, bool isMethod, bool isPython) {
    if (const FunctionInfo* info = findFunction(name.text, isMethod))
        return *info;
    std::vector<std::string_view> names;
    for (const FunctionInfo& info : functionTable()) {
        if (info.isMethod == isMethod)
            names.push_back(info.name);
    }
    const std::string word = printable(name.text);
    std::string advice;
    if (word == "isinstance")
        advice = "a node has no Python class, so test its type instead";
    else if (const std::string_view field = fieldKnownAs(Sort::Node, word); !field.empty())
        advice = fmt::format("did you mean the field '{}'?", field);
    else if (isMethod)
        advice = fmt::format("the language has {}", fmt::join(names, ", "));
    else
        advice = fmt::format("{} would define it, and the language has {}",
                             isPython ? "a 'def' before the call" : "'let " + word + " = lambda …'",
                             fmt::join(names, ", "));
    throw SyntaxError(fmt::format("there is no {} '{}'; {}", isMethod ? "method" : "function", word, advice),
                      name.range);
}

} // namespace opscope
