#pragma once

#include "core/match/answer.h"
#include "core/match/tracer.h"

namespace opscope {

struct TraceStep : TraceEvent {
    /// The nodes of the path or match so far. For a graph, by vertex, with gaps.
    std::vector<NodeId> held;
    /// By label.
    std::vector<ValueId> bindings;
};

enum class StepOutcome : std::uint8_t {
    /// The node is accepted, and the search goes on from it.
    Passes,
    Fails,
    /// It completes a match or a path, or reports a node of a search.
    Finds,
    /// Nothing is decided: the search returns, takes another choice, or meets what it knows.
    GoesBack,
};

/// A recording of the engine at work on a query.
class Trace {
public:
    /// The search is broken off once the recording is full. The model must outlive the trace.
    static Result<std::shared_ptr<const Trace>> record(const Model& model, Query query, NodeId onlyStart = {},
                                                       const Control& control = {});
    /// At the sizes of `analyses`, which the trace keeps alive.
    static Result<std::shared_ptr<const Trace>> record(const AnalysesPtr& analyses, Query query,
                                                       NodeId onlyStart = {}, const Control& control = {});
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;

    const Model& model() const { return model_; }
    const Query& query() const { return query_; }
    const std::vector<std::string>& labels() const { return labels_; }
    /// Empty if the search has nowhere to begin.
    const std::vector<TraceStep>& steps() const { return steps_; }
    bool complete() const { return complete_; }

    /// Whether it is of a walk or a search, whose steps hold a path and not a match.
    bool followsPaths() const {
        return query_.kind() == QueryKind::Walk || query_.kind() == QueryKind::Search;
    }

    StepOutcome outcome(std::size_t place) const;
    bool findsSomething(std::size_t place) const { return outcome(place) == StepOutcome::Finds; }
    /// One sentence on what happens.
    std::string sentence(std::size_t place) const;
    /// The piece of the query's text that is being tried.
    std::optional<TextRange> piece(std::size_t place) const;
    /// For a walk, by node index: how many paths pass through. Else empty.
    const std::vector<long double>& pathCounts() const { return pathCounts_; }

private:
    class Recorder;

    Trace(AnalysesPtr analyses, Query query);

    AnalysesPtr analyses_;
    const Model& model_;
    Query query_;
    std::vector<std::string> labels_;
    std::vector<TraceStep> steps_;
    std::vector<long double> pathCounts_;
    bool complete_ = true;
};

/// "12 paths", "3.75 × 10²⁹⁹ paths"
std::string pathCountText(long double count);

} // namespace opscope
