#pragma once

#include "core/io/blueprint.h"
#include "core/run/run.h"

namespace opscope {

/// A model that is made from a source and is to compute what that does: the source after edits, or a piece of
/// it. In each pair, `a` is a value of the source's main graph.
struct Successor {
    ModelPtr model;
    /// "the new model", "part 3"
    std::string name;
    std::vector<Comparison::ValuePair> inputs;
    std::vector<Comparison::ValuePair> outputs;
    /// What lies between, in the order in which the source computes it.
    std::vector<Comparison::ValuePair> values;
};

struct VerifyOptions {
    RunOptions run;
    Tolerances tolerances;
};

struct Divergence {
    /// The first node of the source whose result differs, if one is at fault; and its place in the successor.
    NodeId node;
    NodeId counterpart;
    /// A sentence that names it, and the output that differs.
    std::string message;
    /// Of the source's free sizes, in that run.
    DimensionSizes sizes;
};

struct Verification {
    std::optional<Divergence> divergence;
    /// What has been shown, if nothing diverges: "Verified at batch=1 and at batch=2: 3 outputs agree …".
    std::string summary;
    std::vector<std::string> warnings;
};

/// Runs each successor on the source's real values, at two sets of sizes where any are free. Where the two
/// have different batch sizes, the rows that they share are compared. An error means that nothing is
/// known, as when the source does not run.
RunResult<Verification> verifySuccessors(const ModelPtr& source, std::span<const Successor> successors,
                                         const VerifyOptions& options = {}, const Control& control = {});

/// What the source computes for each input and each output of a piece, in the piece's element types.
struct RealValues {
    std::vector<NewWeight> inputs;
    std::vector<NewWeight> outputs;
    std::vector<std::string> warnings;
};

RunResult<RealValues> realValuesFor(const ModelPtr& source, const Successor& piece,
                                    const RunOptions& options = {}, const Control& control = {});

} // namespace opscope
