#pragma once

#include "core/query/syntax.h"

namespace opscope {

/// An error has the range of the fault in `text`; describe() in core/base/text.h shows it with a caret.
Result<Query> parseQuery(std::string_view text);

/// One predicate on its own, such as a PPQ lambda.
Result<Expr> parsePredicate(std::string_view text, Arity arity);

/// For text that stands for a value, so that a string stays a string.
Result<Expr> parseExpression(std::string_view text, Arity arity);

/// Whether the text, given as the end of a walk, says that there is none.
bool meansNoEnd(std::string_view text);

/// Whether `text` holds nothing but white space and comments.
bool isBlankQuery(std::string_view text);

} // namespace opscope
