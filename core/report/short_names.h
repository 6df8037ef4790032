#pragma once

#include <span>
#include <string>
#include <vector>

namespace opscope {

/// Each name with just the parts that tell it from the others, and printable. Among its like,
/// "/model/layer1/layer1.0/conv3/Conv" becomes "layer1.0/conv3". Different names stay different, and a list
/// of short names stays as it is.
std::vector<std::string> shortNames(std::span<const std::string_view> names);

} // namespace opscope
