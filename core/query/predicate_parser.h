#pragma once

#include "core/query/token_stream.h"

namespace opscope {

/// Reads one predicate, with or without a `lambda` head, and stops at the first token that cannot go on with
/// it.
Expr readPredicate(TokenStream& tokens, Arity arity);

/// With its sign, if it has one.
Literal readNumber(TokenStream& tokens);

} // namespace opscope
