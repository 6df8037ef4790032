#pragma once

#include "core/query/parser.h"
#include "core/query/token_stream.h"

/// Python that ends in a call of PPQ's `opset_matching`, `path_matching` or `pattern_matching`.
namespace opscope {

bool holdsPpqCall(const TokenStream& tokens);

/// Throws a SyntaxError.
PpqCall readPpqCall(TokenStream& tokens);

} // namespace opscope
