#include "core/base/text.h"
#include "core/explain/fused_operators.h"
#include "core/explain/miss_wording.h"
#include "core/query/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace opscope {
namespace {

/// The best way between a node and a start, or an end, if refused steps were allowed at a price.
struct Route {
    std::uint32_t refusals = noIndex;
    std::uint32_t steps = 0;
    /// The neighbour on that way; none where it begins or ends.
    NodeId link;

    bool exists() const { return refusals != noIndex; }
    void consider(const Route& beyond, NodeId neighbour, bool isRefused) {
        const Route route{beyond.refusals + (isRefused ? 1 : 0), beyond.steps + 1, neighbour};
        if (beyond.exists() && std::pair(route.refusals, route.steps) < std::pair(refusals, steps))
            *this = route;
    }
};

class WalkInquiry : public std::enable_shared_from_this<WalkInquiry> {
public:
    WalkInquiry(Inquiry& inquiry, const WalkQuery& query)
        : inquiry_(inquiry),
          model_(inquiry.model),
          query_(query),
          rules_(rulesOf(model_, query, inquiry.reading())),
          ahead_(query.direction == Direction::Down ? model_.consumers : model_.producers),
          isDone_(model_.nodes.size()),
          fromStart_(model_.nodes.size()),
          toEnd_(model_.nodes.size()) {
        for (const Node& node : model_.nodes)
            isEnd_.push_back(rules_.end && rules_.end(node));
        for (const Graph& graph : model_.graphs)
            findRoutes(graph);
    }

    void tryStarts() {
        for (const Node& node : model_.nodes) {
            const bool isStart = fromStart_[node.id.index].exists() && !fromStart_[node.id.index].link;
            if (!isStart && !inquiry_.isMatched[node.id.index] && toEnd_[node.id.index].refusals == 0 &&
                inquiry_.examiner.failsNarrowly(query_.start, node))
                notAStart(node.id, 0.85);
            else if (isStart && !inquiry_.answer.walk()->roles(node.id).start &&
                     toEnd_[node.id.index].exists())
                add(node.id, toEnd_[node.id.index].refusals, toEnd_[node.id.index].steps);
            // Without an end, what stops a path is the near miss.
            if (!rules_.end && !inquiry_.isMatched[node.id.index] &&
                fromStart_[node.id.index].refusals == 1 &&
                inquiry_.isMatched[fromStart_[node.id.index].link.index])
                add(node.id, 1, 1);
            tryAsEnd(node);
        }
    }

    void tryNode(NodeId node) {
        const Route& before = fromStart_[node.index];
        const bool endsHere = !rules_.end || (isEnd_[node.index] && before.link);
        if (tryAsEnd(model_[node]))
            return;
        if (!before.exists())
            notAStart(node, 0);
        else if (!endsHere && !toEnd_[node.index].exists())
            addSuspect({node, node}, [this, node] {
                return Account{fmt::format("No end lies {} this {}, whatever the relay",
                                           query_.direction == Direction::Down ? "below" : "above",
                                           model_[node].type()),
                               query_.end->origin};
            });
        else
            add(node, before.refusals + (endsHere ? 0 : toEnd_[node.index].refusals), 1);
    }

private:
    /// Adds a suspect if a walk comes to `node`, which then fails just one of the conditions for an end.
    bool tryAsEnd(const Node& node) {
        if (!query_.end || inquiry_.isMatched[node.id.index] ||
            !inquiry_.examiner.failsNarrowly(*query_.end, node))
            return false;
        const auto& behind = query_.direction == Direction::Down ? model_.producers : model_.consumers;
        for (const NodeId last : behind[node.id.index]) {
            const Route& route = fromStart_[last.index];
            if (route.refusals != 0 || (route.link && stopsAt(route.link, last)) || !mayFollow(route.steps))
                continue;
            Path path = pathTo(last);
            const NodeId start = path.front();
            if (!inquiry_.node && inquiry_.answer.walk()->roles(start).start)
                continue;
            addSuspect({start, node.id, std::move(path), 0.85}, [this, &node] {
                const Culprit culprit = inquiry_.examiner.whyFalse(*query_.end, Arity::Node, {&node, &node});
                return blaming(node.type() + " is not an end: it fails", culprit,
                               withoutCondition(inquiry_, *query_.end, culprit));
            });
            return true;
        }
        return false;
    }

    /// Following every route of a long graph would take quadratic time, so there is a limit.
    bool mayFollow(std::size_t steps) {
        constexpr std::size_t mostSteps = 2'000'000;
        inquiry_.complete = followed_ <= mostSteps;
        followed_ += steps;
        return inquiry_.complete;
    }

    bool isRefused(NodeId from, NodeId to) const {
        return !isEnd_[to.index] && rules_.relay && !rules_.relay(model_[from], model_[to]);
    }

    /// Whether a walk that reaches `node` from `from` ends there for good.
    bool stopsAt(NodeId from, NodeId node) const {
        return isEnd_[node.index] &&
               (!query_.greedy || (rules_.relay && !rules_.relay(model_[from], model_[node])));
    }

    void findRoutes(const Graph& graph) {
        std::vector<NodeId> order = graph.sorted;
        if (query_.direction == Direction::Up)
            std::ranges::reverse(order);

        for (const NodeId node : order) {
            Route& route = fromStart_[node.index];
            if (rules_.start(model_[node]))
                route = {0, 0, {}};
            isDone_[node.index] = true;
            for (const NodeId next : ahead_[node.index]) {
                if (!isDone_[next.index])
                    fromStart_[next.index].consider(
                        route, node, isRefused(node, next) || (route.link && stopsAt(route.link, node)));
            }
        }
        for (const NodeId node : std::views::reverse(order)) {
            if (!rules_.end)
                toEnd_[node.index] = {0, 0, {}};
            for (const NodeId next : rules_.end ? ahead_[node.index] : std::span<const NodeId>())
                toEnd_[node.index].consider(isEnd_[next.index] ? Route{0, 0, {}} : toEnd_[next.index], next,
                                            isRefused(node, next));
        }
    }

    /// The best path from a start.
    Path pathTo(NodeId node) const {
        Path path;
        for (NodeId at = node; at; at = fromStart_[at.index].link)
            path.push_back(at);
        std::ranges::reverse(path);
        return path;
    }

    Path pathThrough(NodeId node) const {
        Path path = pathTo(node);
        while (toEnd_[path.back().index].link && (path.size() == 1 || !isEnd_[path.back().index]))
            path.push_back(toEnd_[path.back().index].link);
        return path;
    }

    void add(NodeId node, std::uint32_t refusals, std::uint32_t steps) {
        if (!mayFollow(fromStart_[node.index].steps + toEnd_[node.index].steps + 1))
            return;
        const Path path = pathThrough(node);
        std::size_t passed = 1;
        while (passed < path.size() && !isRefused(path[passed - 1], path[passed]) &&
               (passed + 1 == path.size() || !stopsAt(path[passed - 1], path[passed])))
            ++passed;
        NearMiss miss{node,
                      passed < path.size() ? path[passed] : path.back(),
                      {path.begin(), path.begin() + static_cast<std::ptrdiff_t>(passed)}};
        miss.closeness = (refusals <= 1 ? 1.0 - 0.2 * refusals : 0.8 / refusals) - 0.1 + 0.1 / (steps + 1);
        // With no path at all, a query that is being written may well lack two relays.
        const bool isLoose = refusals > (inquiry_.answer.count() == 0 ? 2U : 1U);
        if (passed == path.size())
            addSuspect(std::move(miss), [this, length = path.size()] { return refusedPath(length); });
        // What is nearly an end is told as that.
        else if (inquiry_.node || !query_.end ||
                 !inquiry_.examiner.failsNarrowly(*query_.end, model_[path[passed]]))
            addSuspect(
                std::move(miss),
                [this, from = path[passed - 1], to = path[passed]] { return refusedStep(from, to); },
                isLoose);
    }

    Account refusedStep(NodeId from, NodeId to) const {
        const Node& reached = model_[to];
        if (isEnd_[to.index])
            return {fmt::format("The path ends before, at {}", withArticle(reached.type())),
                    query_.end->origin};
        const Culprit culprit =
            inquiry_.examiner.whyFalse(*query_.relay, Arity::Step, {&model_[from], &reached});
        return blaming(fmt::format("The step from {} to {} is refused by the relay", model_[from].type(),
                                   reached.type()),
                       culprit, alsoType(inquiry_, *query_.relay, reached));
    }

    Account refusedPath(std::size_t length) const {
        if (length < query_.minLength.value_or(0) || length > query_.maxLength.value_or(noIndex))
            return {fmt::format("The shortest path has {}, which the bound on length rules out",
                                counted(length, "node")),
                    query_.lengthClause};
        if (query_.via)
            return {fmt::format("The path has no inner node for via “{}”",
                                shortened(printPredicate(*query_.via, Arity::Node))),
                    query_.via->origin};
        return {"The path is not reported, since a greedy walk goes on past its end"};
    }

    void notAStart(NodeId id, double closeness) {
        addSuspect(
            {id, id, {}, closeness},
            [this, &node = model_[id], isAsked = closeness == 0] {
                const Culprit culprit = inquiry_.examiner.whyFalse(query_.start, Arity::Node, {&node, &node});
                return blaming(fmt::format("{}{} is not a start: it fails",
                                           isAsked ? "No start leads here, and " : "", node.type()),
                               culprit, withoutCondition(inquiry_, query_.start, culprit));
            },
            closeness == 0);
    }

    void addSuspect(NearMiss miss, std::function<Account()> account, bool isLoose = false) {
        inquiry_.suspects.push_back(
            {std::move(miss), [self = shared_from_this(), account = std::move(account)] { return account(); },
             true, isLoose});
    }

    Inquiry& inquiry_;
    const Model& model_;
    const WalkQuery& query_;
    WalkRules rules_;
    const Adjacency<NodeId>& ahead_;
    std::vector<bool> isEnd_;
    /// On a cycle, a step to a node that is done with would make a route go round for ever.
    std::vector<bool> isDone_;
    std::vector<Route> fromStart_;
    std::vector<Route> toEnd_;
    std::size_t followed_ = 0;
};

} // namespace

Result<void> findMisses(Inquiry& inquiry, const WalkQuery& query) {
    const auto walks = std::make_shared<WalkInquiry>(inquiry, query);
    if (query.end) {
        const std::array ends{&query.start, &*query.end};
        suspectFusedNodes(inquiry, [&](const Node& node) { return FusedForms::sentenceFor(ends, node); });
    }
    if (inquiry.node)
        walks->tryNode(inquiry.node);
    else
        walks->tryStarts();
    return {};
}

} // namespace opscope
