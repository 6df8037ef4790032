#pragma once

namespace opscope {

class Shell;

/// Back and Forward, also on the mouse's buttons for them.
void addHistoryCommands(Shell& shell);

} // namespace opscope
