#include "ui/render/trace_highlight.h"

#include "core/trace/trace_state.h"
#include "ui/render/strings.h"

namespace opscope {
namespace {

/// For matches, which have no roles: a blue, far from the red of dead branches.
constexpr Ink foundInk = paletteInk(4);
/// A slate, for what says nothing of how a step went.
constexpr Ink neutralInk = paletteInk(paletteSize - 1);

class StepPainter {
public:
    StepPainter(const Trace& trace, std::size_t place)
        : trace_(trace),
          step_(trace.steps()[place]),
          outcome_(trace.outcome(place)),
          state_(stateAt(trace, place)),
          highlight_(trace.model()) {}

    Highlight paint(NodeId asked) && {
        paintEdges();
        paintNodes();
        paintCurrent();
        addBadges(asked);
        return std::move(highlight_);
    }

private:
    /// It lights both ends too, which paintNodes() then gives their own colours.
    void lightEdge(const FollowedEdge& edge, Ink ink, Emphasis emphasis, bool asGroup = false) {
        highlight_.light(std::array{edge.first, edge.second}, ink, emphasis, asGroup);
    }

    void lightNode(NodeId node, Ink ink, Emphasis emphasis, bool asGroup = false) {
        highlight_.light({&node, 1}, ink, emphasis, asGroup);
    }

    void paintEdges() {
        for (const FollowedEdge& edge : state_.deadEdges)
            lightEdge(edge, Ink::Fault, Emphasis::Aside);
        // A node that a search hides may be on the way to a dead one, and is nothing itself.
        for (const FollowedEdge& edge : state_.deadEdges)
            lightNode(edge.first, Ink::None, Emphasis::Dimmed);
        for (const FollowedEdge& edge : state_.foundEdges)
            lightEdge(edge, trace_.followsPaths() ? Ink::Relay : foundInk, Emphasis::Aside);
        if (state_.followed)
            lightEdge(*state_.followed, outcome_ == StepOutcome::Fails ? Ink::Fault : Ink::Relay,
                      Emphasis::Lit);
        for (const FollowedEdge& edge : state_.heldEdges) {
            if (edge != state_.followed || outcome_ != StepOutcome::Fails)
                lightEdge(edge, Ink::Relay, Emphasis::Lit, !trace_.followsPaths());
        }
        if (outcome_ == StepOutcome::Fails && step_.value && !step_.node)
            highlight_.lightValue({step_.value, Ink::Fault});
    }

    Ink inkOfFound(Roles roles) const { return trace_.followsPaths() ? inkOf(roles) : foundInk; }

    void paintNodes() {
        for (const NodeId node : state_.dead)
            lightNode(node, Ink::Fault, Emphasis::Aside);
        for (const auto& [node, roles] : state_.found)
            lightNode(node, inkOfFound(roles), Emphasis::Aside);
        for (const NodeId node : state_.held) {
            const bool isStart = trace_.followsPaths() && node == state_.held.front();
            lightNode(node, isStart ? Ink::Start : Ink::Relay, Emphasis::Lit, !trace_.followsPaths());
        }
    }

    Ink inkOfCurrent() const {
        const bool isHeld = std::ranges::count(state_.held, state_.current) > 0;
        if (outcome_ == StepOutcome::Fails || state_.dead.contains(state_.current))
            return Ink::Fault;
        if (outcome_ == StepOutcome::Finds && !trace_.followsPaths())
            return foundInk;
        const auto found = state_.found.find(state_.current);
        if (outcome_ == StepOutcome::Finds && trace_.query().kind() == QueryKind::Walk &&
            !step_.held.empty()) {
            const bool goesOn =
                step_.kind == TraceEvent::Kind::Known && found != state_.found.end() && !found->second.end;
            return goesOn ? Ink::Relay : Ink::End;
        }
        if (isHeld)
            return highlight_.mark(state_.current).ink;
        if (!trace_.followsPaths())
            return neutralInk;
        return step_.held.empty() ? Ink::Start : Ink::Relay;
    }

    void paintCurrent() {
        if (!state_.current)
            return;
        const Ink ink = inkOfCurrent();
        highlight_.ring(state_.current, ink);
        const bool finds = outcome_ == StepOutcome::Finds;
        highlight_.badge(state_.current, ink == Ink::Fault ? "× here" : (finds ? "✓ here" : "here"), ink);
    }

    void addBadges(NodeId asked) {
        for (const NodeId node : state_.dead) {
            if (node != state_.current && node != asked)
                highlight_.badge(node, "×", Ink::Fault);
        }
        if (asked) {
            if (asked != state_.current)
                highlight_.ring(asked, neutralInk);
            highlight_.badge(asked, "?", neutralInk);
        }
        const bool isGraph = trace_.query().kind() == QueryKind::Graph;
        for (std::size_t vertex = 0; isGraph && vertex < step_.held.size(); ++vertex) {
            if (step_.held[vertex])
                highlight_.badge(step_.held[vertex], shown(trace_.labels()[vertex]), paletteInk(vertex));
        }
        std::vector<NodeId> sorted = state_.held;
        std::ranges::sort(sorted);
        highlight_.addLabels(trace_.labels(), step_.bindings, sorted);
        if (trace_.pathCounts().empty())
            return;
        for (const auto& [node, roles] : state_.found)
            highlight_.badge(node, toQt(pathCountText(trace_.pathCounts()[node.index])), neutralInk);
    }

    const Trace& trace_;
    const TraceStep& step_;
    StepOutcome outcome_;
    TraceState state_;
    Highlight highlight_;
};

std::vector<LegendKey> keysOf(const Trace& trace) {
    switch (trace.query().kind()) {
    case QueryKind::Walk:
        return {{"start", Ink::Start},
                {"relay", Ink::Relay},
                {"end", Ink::End},
                {"dead", Ink::Fault},
                {"count of paths", neutralInk}};
    case QueryKind::Search: return {{"start", Ink::Start}, {"reached", Ink::Relay}, {"excluded", Ink::Fault}};
    default:
        return {{"being tried", neutralInk},
                {"fits so far", Ink::Relay},
                {"found", foundInk},
                {"fails", Ink::Fault}};
    }
}

} // namespace

Layer layerOf(const Trace& trace, std::size_t place, NodeId asked) {
    return {"Step of the search", keysOf(trace),
            std::make_shared<const Highlight>(StepPainter(trace, place).paint(asked)), true};
}

} // namespace opscope
