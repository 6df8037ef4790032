#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/query/syntax.h"
#include "core/transform/passed_over.h"

namespace opscope {

struct RewriteOptions {
    /// One pass over the matches, instead of going on until nothing matches.
    bool once = false;
    /// Only the match with this root, once.
    NodeId only;
    /// A rule that still matches after so many passes is taken never to settle. Passes that shrink the model
    /// do not count.
    std::size_t mostPasses = 100;
    /// Makes constants of the initializers that are also inputs: rules see their values, and the result no
    /// longer lists them as inputs.
    bool freezesInputs = false;
};

struct Rewritten {
    /// It shares its weights with the source, and is the source itself if nothing has changed.
    ModelPtr model;
    /// By node index: the node of the source that it was, or none for a new one.
    std::vector<NodeId> origins;
    std::size_t replaced = 0;
    std::size_t passes = 0;
    /// Among them, a sentence for each reason in `passedOver`.
    std::vector<std::string> warnings;
    /// What looked like a match but could not be shown to be one. A root is a node of the source, or none if
    /// an earlier pass made it.
    std::vector<PassedOver> passedOver;
};

/// Whether RewriteOptions::freezesInputs would make a difference.
bool hasInputsToFreeze(const Model& model);

/// What is wrong with a rule whatever the model. An error has the range of the fault, if it has a place.
Result<void> checkRule(const Query& query);

/// The opset that the rule's target needs, if the model's is older.
std::optional<std::int64_t> newerOpsetFor(const Model& model, const Query& rule);

/// Applies `find … replace …` in the main graph, bodies and functions. Where one match's root is a node of
/// another, the first in file order wins the pass. It is an error if the rule never settles, needs a newer
/// opset than the model's, or would give a match a wrong type or a cycle.
Result<Rewritten> rewrite(const ModelPtr& model, const Query& rule, const RewriteOptions& options = {},
                          const Control& control = {});

/// "Replaced 12 matches: from 1,183 nodes to 1,099"
std::string summaryOf(const Model& source, const Rewritten& result);

} // namespace opscope
