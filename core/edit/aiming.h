#pragma once

#include "core/base/control.h"
#include "core/base/result.h"
#include "core/graph/model.h"

namespace opscope {

/// What the names and queries in an edit stand for.

/// In file order. An incomplete answer is an error.
Result<std::vector<NodeId>> nodesMatching(const Model& model, const std::string& query,
                                          const Control& control);

/// Whether it calls a local function, and lies in none.
bool isInlinable(const Model& model, NodeId node);

/// The definitions of that name: in the graph with that Graph::idPrefix if one is given, else in the main
/// graph or, failing that, anywhere.
std::vector<ValueId> valuesCalled(const Model& model, const std::string& name,
                                  const std::optional<std::string>& graph = {});
/// The first of those.
Result<ValueId> valueCalled(const Model& model, const std::string& name);
/// Names the nearest.
tl::unexpected<Error> noSuchValue(const Model& model, const std::string& name,
                                  std::string_view what = "value");

} // namespace opscope
