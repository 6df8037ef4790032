#pragma once

#include "core/query/token_stream.h"

/// What is well-formed but can only be a mistake. Each check throws a SyntaxError that says what to write.
namespace opscope {

/// Refuses a bare type where a value is wanted. It is most likely a misspelt field or an unquoted string.
void checkNotAType(const Expr& expr);
void checkIndexable(const Expr& expr);
void checkComparison(const Expr& left, Operation operation, const Expr& right);
void checkCall(const Expr& call);
const FieldInfo& checkedField(Sort owner, std::string_view name, TextRange where);
const FunctionInfo& checkedFunction(const Token& name, bool isMethod);

} // namespace opscope
