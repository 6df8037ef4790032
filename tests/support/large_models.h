#pragma once

#include "tests/support/model_writer.h"

/// Models of unusual proportions, at any size.
namespace opscope::testing {

/// A chain of calls, each of a local function of its own with a SiLU in it.
ModelWriter manyFunctions(int count);
/// An LSTM with its steps written out, and one Concat of all their states.
ModelWriter unrolledCell(int steps);
/// Four layers of gated MLPs side by side, weighted by a Softmax and summed one after another. No node has a
/// name.
ModelWriter wideMixture(int experts);
/// The same, with a scope for each layer and each expert.
ModelWriter namedMixture(int experts);
/// Layers with a scope each, which read the results of all before them.
ModelWriter denseBlock(int layers);
/// Like branches from one value into one Concat.
ModelWriter parallelHeads(int heads);
/// A decoder whose every layer takes a past key and value, and gives the present ones.
ModelWriter cachingDecoder(int layers);

} // namespace opscope::testing
