#pragma once

namespace opscope {

class Shell;

/// Zooming, what is shown and how, and the ways from the selected item to others.
void addViewCommands(Shell& shell);

} // namespace opscope
