#pragma once

#include "core/explain/inquiry.h"

/// The pieces that the sentences about near misses share.
namespace opscope {

/// "a Cast", "an Erf"
std::string withArticle(std::string_view type);

/// A node's type as a query spells it.
std::string spelledType(const Node& node);

/// "a Cast", "1.5", "the graph input 'x'", "empty"
std::string valuePhrase(const Model& model, ValueId value);

/// As Python would print it, with long lists cut short.
std::string datumText(const Model& model, const Datum& datum, Scratch& scratch);

/// The first part of an `and` that does not hold.
struct Failure {
    const Expr* condition = nullptr;
    /// "attr.group > 1, as attr.group is 1"
    std::string phrase;
};

Failure whyFalse(const Model& model, const Expr& predicate, Arity arity, const Subjects& subjects,
                 std::span<const std::string> labels, const Reading& reading);

/// Widens a condition to nodes of this type.
TextEdit alsoType(const Inquiry& inquiry, const Expr& condition, const Node& node);

} // namespace opscope
