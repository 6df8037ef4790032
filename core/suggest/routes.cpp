#include "core/suggest/routes.h"

#include <algorithm>
#include <deque>
#include <map>

namespace opscope {
namespace {

/// The runs from `node` on, without it, toward the walk's ends or back toward its starts: the one to such a
/// node with the fewest refused steps, and a few to nodes at which the walk is refused.
std::vector<Path> tailsFrom(const Model& model, const WalkRules& rules, NodeId node, bool forward) {
    constexpr std::size_t mostRefused = 8;
    constexpr std::size_t mostBlocked = 2;
    const Adjacency<NodeId>& next =
        forward == (rules.direction == Direction::Down) ? model.consumers : model.producers;
    struct Visit {
        NodeId node;
        NodeId from;
        std::size_t refused = 0;
    };
    std::map<NodeId, NodeId> cameFrom{{node, {}}};
    const auto tailTo = [&](NodeId last) {
        Path tail;
        for (NodeId at = last; at != node; at = cameFrom[at])
            tail.push_back(at);
        std::ranges::reverse(tail);
        return tail;
    };
    std::vector<Path> tails;
    std::deque<Visit> waiting;
    for (const NodeId neighbour : next[node.index])
        waiting.push_back({neighbour, node});
    while (!waiting.empty()) {
        const Visit visit = waiting.front();
        waiting.pop_front();
        const Node& here = model[visit.node];
        if (!cameFrom.emplace(visit.node, visit.from).second)
            continue;
        if (forward ? rules.end(here) : rules.start(here)) {
            tails.insert(tails.begin(), tailTo(visit.node));
            break;
        }
        const bool endsPaths = rules.end && !rules.options.greedy && rules.end(here);
        bool goesOn = false;
        for (const NodeId further : endsPaths ? std::span<const NodeId>() : next[visit.node.index]) {
            const bool passes = !rules.relay || rules.relay(model[forward ? visit.from : further], here);
            goesOn = goesOn || passes;
            if (passes)
                waiting.push_front({further, visit.node, visit.refused});
            else if (visit.refused < mostRefused)
                waiting.push_back({further, visit.node, visit.refused + 1});
        }
        if (!goesOn && visit.refused == 0 && !here.op->isConstant && tails.size() < mostBlocked)
            tails.push_back(tailTo(visit.node));
    }
    return tails;
}

} // namespace

std::vector<Path> routesThrough(const Model& model, const WalkRules& rules, NodeId node) {
    std::vector<Path> heads = tailsFrom(model, rules, node, false);
    std::vector<Path> tails = rules.end ? tailsFrom(model, rules, node, true) : std::vector<Path>();
    heads.emplace_back();
    tails.emplace_back();
    const bool endsPaths = rules.end && !rules.options.greedy && rules.end(model[node]);
    std::vector<Path> routes;
    for (const Path& head : heads) {
        for (const Path& tail : tails) {
            if ((rules.end && head.empty() && tail.empty()) || (endsPaths && !head.empty() && !tail.empty()))
                continue;
            Path& route = routes.emplace_back(head.rbegin(), head.rend());
            route.push_back(node);
            route.insert(route.end(), tail.begin(), tail.end());
        }
    }
    return routes;
}

} // namespace opscope
