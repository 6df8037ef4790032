#pragma once

#include "core/match/datum_operations.h"

/// What a rule has to show about shapes and axes before it may replace something.
namespace opscope {

/// Whether the shapes of the node's inputs are broadcast to that of its output.
bool broadcastsItsInputs(const Node& node);

/// Whether `part` broadcast against `whole` has the shape of `whole`, at any sizes. Where shapes are not
/// known, it goes by how the two are computed.
Truth broadcastsTo(const Model& model, ValueId part, ValueId whole);

/// The axes that `reduction` works on when given `axes`, each below zero, in rising order.
Datum axesFromEnd(const Model& model, const Node& reduction, const Datum& axes, Scratch& scratch);

/// Whether both are Transposes, and together leave every axis in its place.
Truth undoes(const Node& second, const Node& first);

} // namespace opscope
