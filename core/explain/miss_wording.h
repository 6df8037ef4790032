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

/// Cut off with "…" where it is too long for a sentence.
std::string shortened(std::string text);

/// In quotes; of a long one, the end.
std::string quotedName(std::string_view name);

/// `opening`, and then the culprit.
Account blaming(const std::string& opening, const Culprit& culprit, std::optional<TextEdit> edit = {});

/// Takes out of an `and` the condition that holds `culprit`; nothing if `predicate` is no `and`.
std::optional<TextEdit> withoutCondition(const Inquiry& inquiry, const Expr& predicate,
                                         const Culprit& culprit);

/// Widens a condition to nodes of this type.
TextEdit alsoType(const Inquiry& inquiry, const Expr& condition, const Node& node);

} // namespace opscope
