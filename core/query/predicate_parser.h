#pragma once

#include "core/query/token_stream.h"

namespace opscope {

/// Reads one predicate, with or without a `lambda` head, and stops at the first token that cannot go on with
/// it.
Expr readExpression(TokenStream& tokens, Arity arity);

/// As readExpression, but where a condition is wanted a string, or a list of them, tests the type.
Expr readPredicate(TokenStream& tokens, Arity arity);

/// What follows `to`: nothing for None, which in PPQ means that there is no end.
std::optional<Expr> readEnd(TokenStream& tokens);

/// A defined name that stands in a pattern where an operator type would, as the guard that it comes to.
Expr readNameAsGuard(TokenStream& tokens);

/// What follows the `=` of a `let`, unless that is a query.
void readLetValue(TokenStream& tokens, Let& let);

/// What follows `lambda`, up to and with the colon.
std::vector<std::string> readParameters(TokenStream& tokens);

/// With its sign, if it has one.
Literal readNumber(TokenStream& tokens);

} // namespace opscope
