#pragma once

#include "core/base/control.h"

namespace opscope {

/// From now on Ctrl+C, a hang-up or a request to end stops the work, so that half-written files are cleared
/// away. A second one ends the program at once.
Control interruptibleWriting();

/// Ends the program by that signal, if one came. An exit status would tell a shell to go on with its loop.
void endIfInterrupted();

} // namespace opscope
