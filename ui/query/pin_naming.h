#pragma once

#include "ui/shell/commands.h"

namespace opscope {

/// The commands that give pins the names by which other queries use them.
void addPinNaming(Commands& commands, Section section);

} // namespace opscope
