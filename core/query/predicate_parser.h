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

/// With its sign, if it has one.
Literal readNumber(TokenStream& tokens);

} // namespace opscope
