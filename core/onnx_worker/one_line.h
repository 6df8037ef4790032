#pragma once

#include <string>

namespace opscope {

/// A library's message on one line of moderate length.
std::string oneLine(const std::string& message);

} // namespace opscope
