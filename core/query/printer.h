#pragma once

#include "core/query/syntax.h"

/// Text that parses back to what it was printed from.
namespace opscope {

/// On one line where it is short, else with a line for each clause.
std::string printQuery(const Query& query);
std::string printPredicate(const Expr& predicate, Arity arity);
/// On one line.
std::string printPattern(const Pattern& pattern);
/// An operator pattern's types: "Conv", "{Conv, Gemm}" or "op".
std::string printTypes(std::span<const TypeName> types);
/// As printPredicate, but True is not spelled `any`.
std::string printValue(const Expr& expr);
std::string printLiteral(const Literal& literal);
/// In backquotes where the bare word would mean something else.
std::string printType(const TypeName& type);
/// `let name = …`
std::string printLet(const Let& let);
/// How a predicate reads an attribute: "attr.group".
std::string attributeField(const std::string& name);

} // namespace opscope
