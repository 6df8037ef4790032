#pragma once

#include "core/query/syntax.h"

namespace opscope {

/// What a query asks, as a sentence or two. Deeply nested parts of a pattern are left out.
std::string inPlainEnglish(const Query& query);

} // namespace opscope
