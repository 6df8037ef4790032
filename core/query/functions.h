#pragma once

#include "core/analysis/fields.h"

#include <cstdint>
#include <span>
#include <string_view>

/// The functions and keywords of the language. Its fields are in core/analysis/fields.h.
namespace opscope {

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
    Undoes,
    Any,
    All,
    Sum,
    Min,
    Max,
    CarriesData,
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

std::span<const FunctionInfo> functionTable();

/// Null if there is none.
const FunctionInfo* findFunction(std::string_view name, bool isMethod);
const FunctionInfo& functionInfo(Function function);

/// Whether it takes a list and may be given a generator, as `any` does.
constexpr bool goesThroughList(Function function) {
    return function >= Function::Any && function <= Function::Max;
}

/// What indexing yields.
Sort elementSort(Sort list);

bool isKeyword(std::string_view word);

} // namespace opscope
