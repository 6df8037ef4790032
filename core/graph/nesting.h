#pragma once

#include "core/graph/model.h"

#include <set>

/// How the graphs of a model lie within each other.
namespace opscope {

/// For a value that a body takes from around it, the value where it is defined.
ValueId definitionOf(const Model& model, ValueId value);

/// The main graph or the function that `graph` is, or lies in.
GraphId outermostGraph(const Model& model, GraphId graph);

/// The bodies and functions that `nodes` own or call, and those below them.
std::set<GraphId> allGraphsBelow(const Model& model, std::span<const NodeId> nodes);

/// The version of `domain` that holds in `graph`, if it is imported.
std::optional<std::int64_t> opsetIn(const Model& model, GraphId graph, std::string_view domain);

/// An error that names a node on a cycle, if the model has one.
Result<void> requireNoCycle(const Model& model);

} // namespace opscope
