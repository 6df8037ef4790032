#pragma once

#include "core/graph/model.h"

#include <set>

/// How the graphs of a model lie within each other.
namespace opscope {

/// For a value that a body takes from around it, the value where it is defined.
ValueId definitionOf(const Model& model, ValueId value);

/// Whether a constant may have other elements when the model runs: training changes it, or it is an input
/// too. With `inputsAreFrozen`, the main graph's inputs do not count.
bool mayChange(const Model& model, ValueId constant, bool inputsAreFrozen = false);

/// The main graph or the function that `graph` is, or lies in.
GraphId outermostGraph(const Model& model, GraphId graph);

/// The bodies and functions that `nodes` own or call, and those below them.
std::set<GraphId> allGraphsBelow(const Model& model, std::span<const NodeId> nodes);

/// The version of `domain` that holds in `graph`, if it is imported.
std::optional<std::int64_t> opsetIn(const Model& model, GraphId graph, std::string_view domain);

/// An error that names a node on a cycle, if the model has one.
Result<void> requireNoCycle(const Model& model);

} // namespace opscope
