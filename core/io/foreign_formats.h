#pragma once

#include <iosfwd>
#include <optional>
#include <string>

namespace opscope {

/// What a file that did not load appears to be, from its first bytes, and what to do about it.
std::optional<std::string> foreignFormatOf(std::istream& file, bool isNamedAsText);

} // namespace opscope
