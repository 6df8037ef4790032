#pragma once

#include "core/query/syntax.h"

/// Text that parses back to what it was printed from.
namespace opscope {

/// On one line where it is short, else with a line for each clause.
std::string printQuery(const Query& query);
std::string printPredicate(const Expr& predicate, Arity arity);
std::string printLiteral(const Literal& literal);
/// In backquotes where the bare word would mean something else.
std::string printType(const TypeName& type);

} // namespace opscope
