#pragma once

#include "core/base/result.h"
#include "core/query/functions.h"

#include <variant>
#include <vector>

namespace opscope {

/// What a predicate speaks of.
enum class Arity : std::uint8_t {
    /// One node, `x`.
    Node,
    /// A step from `x` to `y`.
    Step,
    /// A value `v`, its producer `x`, and labels.
    Guard,
    /// A match's root `x`, and labels.
    Match,
};

enum class Subject : std::uint8_t { X, Y, V };

/// The node that a bare field or type speaks of.
constexpr Subject bareSubject(Arity arity) {
    return arity == Arity::Step ? Subject::Y : Subject::X;
}

/// Where a piece of syntax stands in the text. All origins are equal, so that trees compare by meaning.
struct Origin : TextRange {
    bool operator==(const Origin& /*other*/) const { return true; }
};

struct TypeName {
    /// Without one, any domain will do.
    std::optional<std::string> domain;
    std::string type;
    Origin origin;

    bool operator==(const TypeName&) const = default;
};

enum class Operation : std::uint8_t {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    NotIn,
    Is,
    IsNot,
    Matches,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
};

std::string_view spelling(Operation operation);

/// The first alternative is Python's None.
using Literal = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

struct Expr {
    enum class Kind : std::uint8_t {
        Literal,
        Subject,
        /// The value that `label` is bound to.
        Label,
        /// Whether `subject` has one of `types`.
        Types,
        Field,
        Index,
        /// Three operands: the list and its bounds, None where left out.
        Slice,
        Call,
        List,
        Set,
        Not,
        Negate,
        And,
        Or,
        /// A chain such as `a < b <= c`, with one operation between each two operands.
        Compare,
        Arithmetic,
    };

    Kind kind = Kind::Literal;
    Sort sort = Sort::Any;
    Subject subject = Subject::X;
    /// The name of a FieldInfo, which lives as long as the program; empty for the other kinds.
    std::string_view field;
    Function function = Function::Len;
    Literal literal;
    std::string label;
    std::vector<TypeName> types;
    std::vector<Operation> operations;
    std::vector<Expr> operands;
    Origin origin;
    /// The levels beneath it, which the parser counts to bound all recursion over the tree.
    int height = 0;

    bool operator==(const Expr& other) const;
};

/// The operands of an `and`, or else `expr` alone.
std::span<const Expr> conjunctsOf(const Expr& expr);

/// For `require(CONDITION, REASON)` the reason, and otherwise null.
const std::string* reasonOf(const Expr& expr);

bool readsLabels(const Expr& expr);

} // namespace opscope
