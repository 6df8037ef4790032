#pragma once

#include "ui/help/manual.h"
#include "ui/shell/commands.h"

namespace opscope {

/// No file has this path; it lets the page link to the others.
constexpr const char* shortcutsPage = "docs/shortcuts";

/// A table of commands and their keys for each menu.
ManualPage pageOfShortcuts(const Commands& commands);

} // namespace opscope
