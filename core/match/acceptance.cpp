#include "core/match/acceptance.h"

namespace opscope {

Result<Acceptance> countAccepted(const Model& model, const WalkRules& rules, const Control& control) {
    const Adjacency<NodeId>& origins = rules.direction == Direction::Down ? model.producers : model.consumers;
    std::size_t ends = 0;
    std::size_t vias = 0;
    Acceptance accepted;
    for (const Node& node : model.nodes) {
        if (control.stopped())
            return cancelled();
        const auto passes = [&](NodeId origin) { return !rules.relay || rules.relay(model[origin], node); };
        accepted.start += rules.start(node) ? 1 : 0;
        accepted.relay += std::ranges::any_of(origins[node.id.index], passes) ? 1 : 0;
        ends += rules.end && rules.end(node) ? 1 : 0;
        vias += rules.options.via && rules.options.via(node) ? 1 : 0;
    }
    if (rules.end)
        accepted.end = ends;
    if (rules.options.via)
        accepted.via = vias;
    return accepted;
}

Result<std::string> whyEmpty(const Model& model, const WalkRules& rules, const Acceptance& accepted,
                             const Control& control) {
    if (accepted.start == 0)
        return "Start accepts no node.";
    if (accepted.end == 0U)
        return "End accepts no node.";

    // The rules are loosened one after another; the first that lets a path through is the culprit.
    WalkRules looser = rules;
    const auto findsPaths = [&] {
        const Result<Walk> walk = Walk::run(model, looser, control);
        return walk && !walk->opset().empty();
    };
    std::string reason = [&]() -> std::string {
        looser.options.minLength = looser.options.maxLength = std::nullopt;
        if ((rules.options.minLength || rules.options.maxLength) && findsPaths())
            return "There are paths, but none of that length.";
        looser.options.via = nullptr;
        if (rules.options.via && findsPaths())
            return accepted.via == 0U ? "Via accepts no node."
                                      : "There are paths, but none passes a Via node.";
        looser.relay = nullptr;
        if (rules.relay && findsPaths()) {
            return accepted.relay == 0 ? "Relay accepts no node, and no Start is next to an End."
                                       : "Relay stops every walk before it reaches an End.";
        }
        return rules.direction == Direction::Down ? "No End lies below a Start, whatever the Relay."
                                                  : "No End lies above a Start, whatever the Relay.";
    }();
    if (control.stopped())
        return cancelled();
    return reason;
}

} // namespace opscope
