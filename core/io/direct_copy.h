#pragma once

#include "core/io/blueprint.h"

namespace opscope {

/// A blueprint that only renames, reconnects and leaves out nodes of a sound model with one graph can do
/// without messages, which makes it several times as fast. This gives what buildModel() would, and for each
/// node the source's; or nothing for any other blueprint.
std::optional<std::pair<Model, std::vector<NodeId>>> copyDirectly(const Blueprint& blueprint);

} // namespace opscope
