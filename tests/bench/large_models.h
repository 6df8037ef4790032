#pragma once

#include "tests/support/model_writer.h"

/// Models of unusual proportions, at any size.
namespace opscope::bench {

/// A chain of calls, each of a local function of its own with a SiLU in it.
testing::ModelWriter manyFunctions(int count);
/// An LSTM with its steps written out, and one Concat of all their states.
testing::ModelWriter unrolledCell(int steps);
/// Four layers of gated MLPs side by side, weighted by a Softmax and summed one after another.
testing::ModelWriter wideMixture(int experts);
/// A decoder whose every layer takes a past key and value, and gives the present ones.
testing::ModelWriter cachingDecoder(int layers);

} // namespace opscope::bench
