#pragma once

#include "core/query/token_stream.h"

/// Each stops at the first token that cannot go on with what it reads.
namespace opscope {

Pattern readPattern(TokenStream& tokens);
Target readTarget(TokenStream& tokens);

} // namespace opscope
