#pragma once

#include "core/base/result.h"

#include <stdexcept>

namespace opscope {

/// Unwinds the parsers. It never leaves the functions of parser.h.
struct SyntaxError : std::runtime_error {
    SyntaxError(const std::string& message, TextRange where) : std::runtime_error(message), range(where) {}
    TextRange range;
};

} // namespace opscope
