#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace opscope {

/// "'a'", "'a' and 'b'", or the first few "and 12 more".
std::string quotedList(std::span<const std::string> names);

/// "640 bytes", "1.2 MB"
std::string sizeText(std::uint64_t bytes);

} // namespace opscope
