#include "core/trace/trace_state.h"

#include <algorithm>

namespace opscope {
namespace {

using Kind = TraceEvent::Kind;

/// Replays a walk or a search, whose steps each hold the way from a start to their node.
class PathReplay {
public:
    explicit PathReplay(const Trace& trace) : trace_(trace) {}

    TraceState upTo(std::size_t place) {
        for (std::size_t earlier = 0; earlier <= place; ++earlier)
            take(trace_.steps()[earlier], trace_.outcome(earlier));
        const TraceStep& step = trace_.steps()[place];
        state_.held = step.held;
        const bool isKnownDead =
            step.kind == Kind::Known && state_.dead.contains(step.node) && !state_.found.contains(step.node);
        if (step.kind != Kind::Back && trace_.outcome(place) != StepOutcome::Fails && !isKnownDead)
            state_.held.push_back(step.node);
        for (std::size_t next = 1; next < state_.held.size(); ++next)
            state_.heldEdges.emplace(state_.held[next - 1], state_.held[next]);
        if (step.from)
            state_.followed = {step.from, step.node};
        dropUncounted();
        return std::move(state_);
    }

private:
    void take(const TraceStep& step, StepOutcome outcome) {
        if (outcome == StepOutcome::Fails) {
            state_.dead.insert(step.node);
            if (!step.held.empty())
                state_.deadEdges.emplace(step.held.back(), step.node);
        } else if (trace_.query().kind() == QueryKind::Search) {
            takeOfSearch(step, outcome);
        } else if (outcome == StepOutcome::Finds) {
            takePath(step);
        } else if (step.kind == Kind::Known && (leadsOn_.contains(step.node) || !trace_.query().walk().end)) {
            state_.found[step.node].start = true;
        }
    }

    void takeOfSearch(const TraceStep& step, StepOutcome outcome) {
        if (outcome != StepOutcome::Finds)
            return;
        state_.found[step.node] = {.start = !step.from, .relay = static_cast<bool>(step.from)};
        if (step.from)
            state_.foundEdges.emplace(step.from, step.node);
    }

    void takePath(const TraceStep& step) {
        Roles& last = state_.found[step.node];
        if (step.held.empty()) {
            last.start = true;
            return;
        }
        if (step.kind == Kind::Known && leadsOn_.contains(step.node))
            last.relay = true;
        else
            last.end = true;
        state_.found[step.held.front()].start = true;
        // Paths share their beginnings, so what lies before an edge that is known is known too.
        NodeId reached = step.node;
        for (std::size_t place = step.held.size(); place-- > 0; reached = step.held[place]) {
            if (!state_.foundEdges.emplace(step.held[place], reached).second)
                break;
            leadsOn_.insert(step.held[place]);
            if (place > 0)
                state_.found[step.held[place]].relay = true;
        }
    }

    /// `via` and `length` have no steps, but the counts tell which nodes they leave.
    void dropUncounted() {
        const std::vector<long double>& counts = trace_.pathCounts();
        if (!counts.empty())
            std::erase_if(state_.found, [&](const auto& entry) { return counts[entry.first.index] == 0; });
    }

    const Trace& trace_;
    TraceState state_;
    /// The nodes from which a path that has been found goes on.
    std::set<NodeId> leadsOn_;
};

/// Replays a pattern, a chain or a graph, each of which begins afresh at every root.
class MatchReplay {
public:
    explicit MatchReplay(const Trace& trace) : trace_(trace), graph_(trace.query().as<GraphQuery>()) {}

    TraceState upTo(std::size_t place) {
        for (std::size_t earlier = 0; earlier <= place; ++earlier)
            take(trace_.steps()[earlier], trace_.outcome(earlier));
        const TraceStep& step = trace_.steps()[place];
        keep(cells_, cellEdges_);
        std::ranges::copy_if(step.held, std::back_inserter(state_.held),
                             [](NodeId node) { return static_cast<bool>(node); });
        state_.heldEdges = edgesOf(step);
        if (step.node && step.from && trace_.outcome(place) != StepOutcome::GoesBack)
            state_.followed = {step.from, step.node};
        return std::move(state_);
    }

private:
    struct Followed {
        FollowedEdge edge;
        /// How many nodes were held then. Going back to fewer undoes it.
        std::size_t depth = 0;
    };

    void take(const TraceStep& step, StepOutcome outcome) {
        if (outcome == StepOutcome::GoesBack)
            std::erase_if(followed_, [&](const Followed& one) { return one.depth > step.held.size(); });
        if (outcome == StepOutcome::Passes && step.node && step.from)
            followed_.push_back({{step.from, step.node}, step.held.size()});
        if (outcome == StepOutcome::Passes)
            state_.dead.erase(step.node);
        if (step.node && (outcome == StepOutcome::Fails || step.kind == Kind::Back))
            state_.dead.insert(step.node);
        if (outcome == StepOutcome::Finds) {
            state_.found[step.node];
            keep(step.held, edgesOf(step));
        }
        if (step.kind == Kind::Cell) {
            for (const Followed& one : std::exchange(followed_, {}))
                cellEdges_.insert(one.edge);
            cells_ = step.held;
        } else if (step.kind == Kind::Begin || step.kind == Kind::ChainTooShort) {
            followed_.clear();
            cellEdges_.clear();
            cells_ = {};
        }
        if (step.kind == Kind::Begin)
            state_.dead.clear();
    }

    std::set<FollowedEdge> edgesOf(const TraceStep& step) const {
        std::set<FollowedEdge> edges = cellEdges_;
        for (const Followed& one : followed_)
            edges.insert(one.edge);
        if (graph_ != nullptr && !step.held.empty()) {
            for (const GraphQuery::Edge& edge : graph_->edges)
                edges.emplace(step.held[edge.from], step.held[edge.to]);
        }
        const std::set<NodeId> held(step.held.begin(), step.held.end());
        std::erase_if(edges, [&](const FollowedEdge& edge) {
            return !edge.first || !edge.second || !held.contains(edge.first) || !held.contains(edge.second);
        });
        return edges;
    }

    void keep(std::span<const NodeId> nodes, const std::set<FollowedEdge>& edges) {
        for (const NodeId node : nodes)
            state_.found[node];
        state_.foundEdges.insert(edges.begin(), edges.end());
    }

    const Trace& trace_;
    const GraphQuery* graph_;
    TraceState state_;
    std::vector<Followed> followed_;
    /// The cells of the chain so far.
    std::span<const NodeId> cells_;
    std::set<FollowedEdge> cellEdges_;
};

} // namespace

TraceState stateAt(const Trace& trace, std::size_t place) {
    TraceState state = trace.followsPaths() ? PathReplay(trace).upTo(place) : MatchReplay(trace).upTo(place);
    const TraceStep& step = trace.steps()[place];
    state.current = step.node ? step.node : step.from;
    for (const NodeId node : state.held)
        state.dead.erase(node);
    std::erase_if(state.dead, [&](NodeId node) { return state.found.contains(node); });
    std::erase_if(state.foundEdges, [&](const FollowedEdge& edge) {
        return !state.found.contains(edge.first) || !state.found.contains(edge.second);
    });
    return state;
}

} // namespace opscope
