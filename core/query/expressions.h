#pragma once

#include "core/query/syntax.h"

/// Making expressions, and small changes to them.
namespace opscope {

template <typename... Exprs>
std::vector<Expr> listOf(Exprs... exprs) {
    std::vector<Expr> list;
    (list.push_back(std::move(exprs)), ...);
    return list;
}

Expr literalOf(Literal literal, TextRange range = {});
Expr subjectOf(Subject subject, TextRange range = {});
Expr typeTestOf(Expr node, std::vector<TypeName> types);
/// The nodes that `query` finds.
Expr answerOf(Query query, TextRange range);
Expr comparisonOf(Expr left, Operation operation, Expr right);
/// An And or an Or, with those of its kind among `operands` taken apart. One operand stands alone.
Expr junctionOf(Expr::Kind kind, std::vector<Expr> operands);
/// The opposite, without a `not` where another comparison says it.
Expr negationOf(Expr condition);
Expr withoutOperands(const Expr& expr);
/// Sets the height from those of the operands.
void settleHeight(Expr& expr);

bool isNone(const Expr& expr);
bool isString(const Expr& expr);
/// Those of `A | B`, `type == 'A'` or `type in {…}`; nothing for another condition.
std::optional<std::vector<TypeName>> listedTypes(const Expr& condition, Arity arity);

/// Where a condition is wanted, a string or a list of them tests the type of `node`, and a query's nodes test
/// whether it is among them. In Python each would simply be true. `hidesType` says that a `let` is called
/// "type".
void readAsCondition(Expr& expr, const Expr& node, bool hidesType);

/// A condition as Python reads it, where any string but the empty one is true. `False if A else B` and the
/// like are written with `and`, `or` and `not`, which the forms show as rows.
Expr asPythonCondition(Expr condition);

} // namespace opscope
