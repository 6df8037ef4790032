#pragma once

#include <functional>

class QDockWidget;

namespace opscope {

class Shell;

/// The menus in their order, and the commands that belong to no feature.
void addFrameCommands(Shell& shell);
/// Hides a panel that is in sight, and else brings it up.
void addPanelCommand(Shell& shell, QDockWidget& dock, const QString& keys,
                     const std::function<bool()>& isInSight);

} // namespace opscope
