#pragma once

#include "core/query/token_stream.h"

namespace opscope {

/// Python's grammar of expressions, by recursive descent. Other parsers use it through predicate_parser.h.
class ExpressionParser {
public:
    /// `subjects` are what a lambda here would be given. A bare field or type speaks of the last.
    ExpressionParser(TokenStream& tokens, Arity arity, std::vector<Expr> subjects, bool isInLambda = false)
        : tokens_(tokens),
          scope_(tokens.scope()),
          arity_(arity),
          subjects_(std::move(subjects)),
          isInLambda_(isInLambda) {}

    Expr predicate();
    /// A defined name by itself. Brackets after it belong to the pattern that it stands in.
    Expr nameUse() { return definedName(false).value_or(Expr()); }

private:
    Expr make(Expr::Kind kind, Sort sort, std::size_t begin, std::vector<Expr> operands) const;
    Expr placed(Expr expr, TextRange range) const;
    Expr bareSubjectAt(TextRange range) const { return placed(subjects_.back(), range); }

    // In operator_parser.cpp, from the loosest to the tightest.
    Expr expression();
    /// Whether the text has it as `Conv[…]`, and so has no parentheses to keep.
    bool isGuardedType(const Expr& expr) const;
    Expr junction(Expr::Kind kind, std::string_view word, Expr (ExpressionParser::*operand)());
    Expr disjunction() { return junction(Expr::Kind::Or, "or", &ExpressionParser::conjunction); }
    Expr conjunction() { return junction(Expr::Kind::And, "and", &ExpressionParser::negation); }
    Expr negation();
    std::optional<Operation> acceptOneOf(std::initializer_list<Operation> operations);
    std::optional<Operation> acceptComparison();
    Expr comparison();
    Expr alternatives();
    static bool testsTypes(const Expr& expr);
    Expr arithmetic(Expr left, Operation operation, Expr right) const;
    Expr leftToRight(std::initializer_list<Operation> operations, Expr (ExpressionParser::*operand)());
    Expr sum() { return leftToRight({Operation::Add, Operation::Subtract}, &ExpressionParser::product); }
    Expr product();
    Expr signedTerm();
    Expr power();
    Expr postfix();
    /// `Conv[attr.group > 1]`, as a pattern writes it.
    Expr guarded(Expr types);
    const Token& nameAfterDot();
    Expr member(Expr owner);
    /// `first` is the first word of the field's name, and has been taken.
    Expr fieldOf(Expr owner, const Token& first, std::size_t begin);
    Expr subscript(Expr list);

    // In operand_parser.cpp.
    /// The rest of a comma-separated list, appended to `items`.
    void itemsUntil(std::string_view close, std::vector<Expr>& items);
    void argumentsInto(std::vector<Expr>& arguments);
    /// The clauses are read first, since they name what the item speaks of.
    Expr comprehension(Expr::Kind kind, std::size_t begin, std::string_view close);
    Expr call(const Token& name, bool isMethod, std::size_t begin, std::vector<Expr> operands);
    Expr collection(Expr::Kind kind, std::size_t begin, std::string_view close, std::vector<Expr> items);
    Expr parenthesized(std::size_t begin);
    Expr atom();
    /// Python joins strings that follow one another.
    Expr string();
    /// Python's `bool`, `list`, `tuple`, `set` and `frozenset`, in terms of what a query has.
    Expr conversion();
    Expr label();
    /// A name that the text defines, such as `heavy` or `self.kinds`, with its arguments if it has any.
    std::optional<Expr> definedName(bool mayBeCalled = true);
    [[noreturn]] void throwUndefined();
    Expr word();
    /// A word that only a query knows, and Python does not.
    Expr bareWord();
    Expr typeTest();

    TokenStream& tokens_;
    Scope& scope_;
    Arity arity_;
    std::vector<Expr> subjects_;
    /// There `x` and `y` mean nothing, unless they are its parameters.
    bool isInLambda_;
};

/// For a lambda or a function that does not take the `wanted` number of nodes.
SyntaxError wrongParameters(std::size_t wanted, TextRange where);

} // namespace opscope
