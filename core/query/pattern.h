#pragma once

#include "core/query/expression.h"

#include <functional>
#include <memory>

namespace opscope {

struct Value;

/// What `find` and `repeat` lay over a value.
struct Pattern {
    enum class Kind : std::uint8_t {
        /// `_`; with a label, `$a`.
        Any,
        /// One of `types`, or any type if there is none.
        Operator,
        Constant,
        Input,
        Number,
        /// The first of `operands` that leads to a match. With one operand, a pair of parentheses.
        Either,
        Not,
        /// `@name`
        Named,
        /// `...`, among an operator's inputs.
        Rest,
    };
    /// How often an operator stands in front of its one operand.
    enum class Count : std::uint8_t { Once, Optional, AnyNumber };

    Kind kind = Kind::Any;
    Count count = Count::Once;
    /// Bound to the value before anything else is tried.
    std::string label;
    std::vector<TypeName> types;
    /// False for a bare `Conv`, which takes any inputs.
    bool listsInputs = false;
    std::vector<Pattern> operands;
    Literal number;
    std::string name;
    /// An operator's guard is asked before its inputs are matched, and of each node of a run; any other after
    /// its operands.
    std::optional<Expr> guard;
    /// A guard that C++ code supplies. It has no text, and the printer leaves it out.
    std::shared_ptr<const std::function<bool(const Value&)>> test;
    Origin origin;
    /// Places in the text: `head` covers an operator's types and guard, `guardClause` the guard and its
    /// brackets.
    Origin head;
    Origin guardClause;
    /// How many significant digits `number` was written with, if printing it would give another count; else
    /// 0.
    int digits = 0;

    /// An operator without `?` or `*`.
    bool isPlainOperator() const { return kind == Kind::Operator && count == Count::Once; }
    bool operator==(const Pattern& other) const;
};

/// `let @name = …`
struct Definition {
    std::string name;
    Pattern pattern;
    Origin origin;

    bool operator==(const Definition&) const = default;
};

/// What `replace` builds.
struct Target {
    enum class Kind : std::uint8_t {
        Label,
        /// `_`, an input that is left empty.
        Empty,
        Number,
        Operator,
        Tensor,
        Parameter,
    };
    /// An attribute, or an argument of `tensor()` or `parameter()`, which need not have a name.
    struct Setting {
        std::string name;
        Expr value;

        bool operator==(const Setting&) const = default;
    };

    Kind kind = Kind::Label;
    std::string label;
    Literal number;
    TypeName type;
    std::vector<Setting> settings;
    std::vector<Target> operands;
    Origin origin;

    bool operator==(const Target& other) const;
};

} // namespace opscope
