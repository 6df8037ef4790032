#pragma once

#include "core/run/execution.h"
#include "core/run/run.h"

/// What running one model and running two have in common.
namespace opscope {

/// An error that names the weights which are absent, or a cycle.
Result<void> requireRunnableGraph(const Model& model);

/// Calls `attempt` with feeds. If a node fails at sizes that were chosen, it tries others, and gives the
/// first error if they fail too.
RunResult<void> tryWithFeeds(const ModelPtr& model, const RunOptions& options, const Control& control,
                             const std::function<RunResult<void>(const Feeds&, Runtime&)>& attempt);

/// Steps until the value is there, which the execution has to hold.
RunResult<Tensor> fetchValue(Execution& execution, Runtime& runtime, const Value& value);

/// Steps to the end, adds the summaries of inputs and weights, and times the kernels if that is asked for.
RunResult<Run> finishRun(Execution& execution, Runtime& runtime, const Feeds& feeds,
                         const RunOptions& options);

} // namespace opscope
