#pragma once

#include "core/query/lexer.h"
#include "core/query/syntax_error.h"

/// What is well-formed but can only be a mistake. Each check throws a SyntaxError that says what to write.
namespace opscope {

/// Refuses a bare type where a value is wanted. It is most likely a misspelt field or an unquoted string.
void checkNotAType(const Expr& expr);
void checkIndexable(const Expr& expr);
void checkComparison(const Expr& left, Operation operation, const Expr& right);
void checkCall(const Expr& call);
const FieldInfo& checkedField(Sort owner, std::string_view name, TextRange where);
const FunctionInfo& checkedFunction(const Token& name, bool isMethod, bool isPython);

/// The field that an unknown word was most likely meant to be.
std::string nearestField(Sort owner, std::string_view word);
/// The field that other tools call `word`; empty if there is none.
std::string_view fieldKnownAs(Sort owner, std::string_view word);

} // namespace opscope
