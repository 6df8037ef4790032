#pragma once

#include "core/graph/model.h"

namespace opscope {

/// Derives a model's uses, neighbours and sorted orders from its nodes' inputs, and warns of cycles.
void wireUp(Model& model);

} // namespace opscope
