#include "ui/render/trace_highlight.h"

#include "ui/render/strings.h"

#include <set>

namespace opscope {
namespace {

void addPathCounts(Highlight& highlight, const Trace& trace, std::size_t place) {
    std::set<NodeId> reached;
    for (const TraceStep& step : std::span(trace.steps()).first(place + 1))
        reached.insert(step.node);
    for (const NodeId node : reached) {
        if (const long double count = trace.pathCounts()[node.index]; count > 0)
            highlight.badge(node, toQt(pathCountText(count)), paletteInk(paletteSize - 1));
    }
}

} // namespace

Layer layerOf(const Trace& trace, std::size_t place) {
    const TraceStep& step = trace.steps()[place];
    const TraceState state = trace.stateAt(place);
    const QueryKind kind = trace.query().kind();
    std::vector<NodeId> held;
    std::ranges::copy_if(step.held, std::back_inserter(held), [](NodeId node) { return bool(node); });
    const bool isDead =
        std::ranges::binary_search(state.dead, step.node) && std::ranges::count(held, step.node) == 0;
    const bool isGoingBack = step.kind == TraceEvent::Kind::Back;

    Highlight highlight(trace.model());
    highlight.light(state.dead, Ink::Fault, Emphasis::Aside);
    highlight.light(state.found, foundInk, Emphasis::Aside);
    std::vector<NodeId> withCurrent = held;
    if (step.node && !isGoingBack)
        withCurrent.push_back(step.node);
    highlight.light(withCurrent, isDead ? Ink::Fault : Ink::Relay);
    highlight.light(held, Ink::Relay, Emphasis::Lit, true);
    // A weight or a graph input has no node, so its reader stands for it.
    if (const NodeId current = step.node ? step.node : step.from) {
        const bool finds = trace.findsSomething(place);
        const Ink ink = isDead ? Ink::Fault : (finds ? foundInk : Ink::Start);
        highlight.ring(current, ink);
        highlight.badge(current, isDead ? "× here" : (finds ? "✓ here" : "here"), ink);
    }
    for (const NodeId node : state.dead) {
        if (node != step.node && std::ranges::count(held, node) == 0)
            highlight.badge(node, "×", Ink::Fault);
    }
    for (std::size_t vertex = 0; kind == QueryKind::Graph && vertex < step.held.size(); ++vertex) {
        if (step.held[vertex])
            highlight.badge(step.held[vertex], shown(trace.labels()[vertex]), paletteInk(vertex));
    }
    std::ranges::sort(held);
    highlight.addLabels(trace.labels(), step.bindings, held);
    if (!trace.pathCounts().empty())
        addPathCounts(highlight, trace, place);
    return {"Step of the search",
            {{"current node", Ink::Start},
             {"so far", Ink::Relay},
             {"found", foundInk},
             {"dead branch", Ink::Fault}},
            std::make_shared<const Highlight>(std::move(highlight)),
            true};
}

} // namespace opscope
