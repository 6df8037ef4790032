#pragma once

#include <vector>

namespace opscope {

class Shell;

/// Adds one feature's commands, panels and state to a window.
using Feature = void (*)(Shell&);

/// Those that ui/CMakeLists.txt lists. The build writes this function.
std::vector<Feature> allFeatures();

} // namespace opscope
