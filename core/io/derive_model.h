#pragma once

#include "core/base/control.h"
#include "core/io/blueprint.h"

namespace opscope {

struct DerivedModel {
    ModelPtr model;
    /// By node index: the source's node that it is a clone of, if any.
    std::vector<NodeId> origins;
};

/// The model that a blueprint describes, without a file of its own. It reads its weights from the source's.
Result<DerivedModel> deriveModel(const Blueprint& blueprint, const Control& control = {});

} // namespace opscope
