#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"

namespace opscope {

/// What has to agree besides operator types and wiring.
struct Likeness {
    bool attributes = false;
    bool constants = false;
    bool shapes = false;
};

/// The text of a query that finds the structure of `selection` everywhere, and has a match that holds all of
/// it. That is a `find` where one node depends on all the others, else a `graph`, which takes in the nodes
/// that it needs to hang together.
Result<std::string> similarQuery(const Model& model, std::vector<NodeId> selection, Likeness likeness = {},
                                 const Control& control = {});

} // namespace opscope
