#pragma once

#include <cstdint>
#include <span>
#include <string_view>

/// The one table of what a predicate can ask. Checking, completion and the form's menus all read it.
namespace opscope {

/// What an expression yields, as far as its text tells.
enum class Sort : std::uint8_t { Any, Boolean, Number, String, List, Node, Nodes, Value, Values, Attributes };

enum class Field : std::uint8_t {
    Type,
    Name,
    Domain,
    Id,
    Scope,
    Inputs,
    Outputs,
    Attributes,
    FanIn,
    FanOut,
    IsComputingOp,
    IsBoundary,
    Dtype,
    Shape,
    Rank,
    Index,
    IsConstant,
    IsParameter,
    IsGraphInput,
    IsGraphOutput,
    Value,
    SourceOp,
    DestOps,
};

struct FieldInfo {
    std::string_view name;
    /// Sort::Node or Sort::Value.
    Sort owner;
    Field field;
    Sort sort;
    std::string_view help;
};

enum class Function : std::uint8_t {
    Len,
    Known,
    Abs,
    StartsWith,
    EndsWith,
    Lower,
    Get,
    Range,
    Require,
    BroadcastsTo,
    ReducedAxes,
    Undoes
};

struct FunctionInfo {
    std::string_view name;
    Function function;
    /// A method's first operand is what stands before the dot.
    bool isMethod;
    std::size_t fewestArguments;
    std::size_t mostArguments;
    Sort sort;
    std::string_view help;
};

std::span<const FieldInfo> fieldTable();
std::span<const FunctionInfo> functionTable();

/// Null if `owner` has no such field. Sort::Any stands for either owner.
const FieldInfo* findField(Sort owner, std::string_view name);
const FunctionInfo* findFunction(std::string_view name, bool isMethod);
std::string_view fieldName(Field field);
const FunctionInfo& functionInfo(Function function);

/// What indexing yields.
Sort elementSort(Sort list);

bool isKeyword(std::string_view word);

} // namespace opscope
