#pragma once

#include "core/query/expression.h"

/// Changes to the operator types that a predicate accepts, made where it lists them.
namespace opscope {

using TypeList = std::vector<std::string>;

/// `A | B`, about the node that a bare type speaks of.
Expr anyOfTypes(const TypeList& types, Arity arity);

bool listsTypes(const Expr& condition, Arity arity);

/// Accepts nodes of these types too.
Expr withTypes(Expr predicate, const TypeList& types, Arity arity);

/// Accepts no node of these types.
Expr withoutTypes(Expr predicate, const TypeList& types, Arity arity);

} // namespace opscope
