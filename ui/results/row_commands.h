#pragma once

#include "ui/shell/shell.h"

namespace opscope {

/// Those that filter, copy and export the rows of Results, and choose their columns.
void addRowCommands(Shell& shell);

} // namespace opscope
