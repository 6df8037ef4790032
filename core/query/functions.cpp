#include "core/query/functions.h"

#include <algorithm>
#include <array>

namespace opscope {
namespace {

constexpr auto functions = std::to_array<FunctionInfo>({
    {"len", Function::Len, false, 1, 1, Sort::Number, "the length of a list or string"},
    {"known", Function::Known, false, 1, 1, Sort::Boolean, "whether the file tells it"},
    {"abs", Function::Abs, false, 1, 1, Sort::Number, "a number without its sign"},
    {"range", Function::Range, false, 1, 2, Sort::List, "the whole numbers from one up to another"},
    {"any", Function::Any, false, 1, 1, Sort::Boolean, "whether some item is true"},
    {"all", Function::All, false, 1, 1, Sort::Boolean, "whether every item is true"},
    {"sum", Function::Sum, false, 1, 1, Sort::Number, "the items added up"},
    {"min", Function::Min, false, 1, 1, Sort::Any, "the least item"},
    {"max", Function::Max, false, 1, 1, Sort::Any, "the greatest item"},
    {"carries_data", Function::CarriesData, false, 2, 2, Sort::Boolean,
     "the step passes a tensor, and not a shape, an index or an axis"},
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

std::span<const FunctionInfo> functionTable() {
    return functions;
}

const FunctionInfo* findFunction(std::string_view name, bool isMethod) {
    const auto* found = std::ranges::find(functions, name, &FunctionInfo::name);
    return found == functions.end() || found->isMethod != isMethod ? nullptr : found;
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
