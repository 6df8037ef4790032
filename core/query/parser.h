#pragma once

#include "core/query/syntax.h"

namespace opscope {

/// An error has the range of the fault in `text`; describe() in core/base/text.h shows it with a caret. The
/// text may also be Python that ends in one of PPQ's searches.
Result<Query> parseQuery(std::string_view text);

/// A call of PPQ's search engine, as a query.
struct PpqCall {
    Query query;
    /// A sentence on what the call left unsaid.
    std::string assumed;
};

/// Nothing if the text has no such call.
std::optional<Result<PpqCall>> parsePpqCall(std::string_view text);

/// One predicate on its own, such as a PPQ lambda. It may use the names of `lets`.
Result<Expr> parsePredicate(std::string_view text, Arity arity, std::span<const Let> lets = {});

/// For text that stands for a value, so that a string stays a string.
Result<Expr> parseExpression(std::string_view text, Arity arity);

/// Whether the text, given as the end of a walk, says that there is none.
bool meansNoEnd(std::string_view text);

/// Whether a `let` can give this name.
bool mayNameLet(std::string_view word);

/// Whether `text` holds nothing but white space and comments.
bool isBlankQuery(std::string_view text);

} // namespace opscope
