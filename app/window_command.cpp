#include "app/commands.h"
namespace opscope { ExitStatus runWindow(const WindowOptions&, char*) { return ExitStatus::Error; } }
