#pragma once

#include "core/graph/model.h"
#include "core/query/pattern.h"

namespace opscope {

/// One thing that an engine does.
struct TraceEvent {
    enum class Kind : std::uint8_t {
        /// A start, a root, or the first node of a graph's match.
        Begin,
        /// The node that the trace was asked to begin at cannot.
        NoBeginning,
        /// A node that was dealt with before. For a walk, `number` is 1 if a path goes on from it.
        Known,
        /// All choices at `node` are used up. For a walk, `number` is 1 if a path goes on from it.
        Back,
        Match,

        // Walks.
        Relay,
        EndPassed,
        Refused,
        LastNode,

        // Patterns.
        Holds,
        Bound,
        SameValue,
        Passed,
        Differs,
        LabelClash,
        GuardFails,
        InputCount,
        Leaks,
        WhereFails,
        Swap,
        OtherInput,
        OtherAlternative,
        ShorterRun,
        NegationHolds,
        Cell,
        ChainTooShort,

        // Graphs, where `number` is the vertex.
        Assigned,
        WrongNode,
        NoEdge,
        NotExclusive,

        // Searches.
        Reached,
        Stopped,
        Hidden,
        Excluded,
    };

    Kind kind = Kind::Begin;
    NodeId node;
    /// The node that it came from, or that reads `value` as input `number`.
    NodeId from;
    std::uint32_t number = 0;
    ValueId value;
    const Pattern* piece = nullptr;
};

/// Is told what an engine does. An engine that is given none pays one test of a pointer for each event.
class Tracer {
public:
    explicit Tracer(NodeId onlyStart) : onlyStart_(onlyStart) {}
    virtual ~Tracer() = default;

    /// `held` are the nodes of the path or match so far, and `bindings` has an entry for each label.
    virtual void note(const TraceEvent& event, std::span<const NodeId> held,
                      std::span<const ValueId> bindings = {}) = 0;

    /// If set, the search begins nowhere else.
    NodeId onlyStart() const { return onlyStart_; }

private:
    NodeId onlyStart_;
};

inline bool mayBeginAt(const Tracer* tracer, NodeId node) {
    return tracer == nullptr || !tracer->onlyStart() || tracer->onlyStart() == node;
}

} // namespace opscope
