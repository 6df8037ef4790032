#pragma once

#include "core/query/token_stream.h"

/// Whether a query's labels and named patterns lead somewhere. Each check throws a SyntaxError.
namespace opscope {

void checkNames(const Query& query);
void checkBound(std::span<const std::string> labels, const std::string& label, TextRange where);

/// Every name is defined once, and none leads back to itself without passing an operator.
void checkDefinitions(const Query& query);

} // namespace opscope
