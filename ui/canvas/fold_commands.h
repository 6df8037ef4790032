#pragma once

namespace opscope {

class Commands;

/// The overview, and the folding of modules, known blocks, repeated blocks and matches.
void addFoldCommands(Commands& commands);

} // namespace opscope
