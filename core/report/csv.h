#pragma once

#include <string>
#include <string_view>

namespace opscope {

/// Printable, quoted where it has to be, and never something that a spreadsheet takes for a formula.
std::string csvCell(std::string_view bytes);

} // namespace opscope
