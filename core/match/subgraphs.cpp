#include "core/match/subgraphs.h"

#include "core/match/tracer.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

using Cause = DeadEnd::Cause;
using Event = TraceEvent::Kind;

class SubgraphFinder {
public:
    SubgraphFinder(const Model& model, const GraphRules& rules, StepBudget& budget,
                   const std::function<void(const DeadEnd&)>& onDeadEnd, Tracer* tracer)
        : model_(model),
          rules_(rules),
          budget_(budget),
          onDeadEnd_(onDeadEnd),
          tracer_(tracer),
          touching_(rules.vertices.size()),
          sources_(rules.vertices.size()),
          feeds_(rules.vertices.size()),
          assigned_(rules.vertices.size()),
          isUsed_(model.nodes.size()) {
        for (std::uint32_t index = 0; index < rules.edges.size(); ++index) {
            const GraphQuery::Edge& edge = rules.edges[index];
            touching_[edge.from].push_back(index);
            touching_[edge.to].push_back(index);
            sources_[edge.to].insert(edge.from);
            feeds_[edge.from] = true;
        }
        plan();
    }

    void findFrom(NodeId start, Matches& matches) {
        if (!rules_.vertices[levels_.front().vertex].accepts(model_[start]) || !mayBeginAt(tracer_, start))
            return;
        start_ = start;
        budget_.startRoot();
        levels_.front().left = {&start_, 1};
        for (std::size_t depth = 0;;) {
            Level& level = levels_[depth];
            release(level.vertex);
            if (level.left.empty() || !budget_.step()) {
                if (depth-- == 0)
                    return;
                continue;
            }
            const NodeId candidate = level.left.front();
            level.left = level.left.subspan(1);
            if (isUsed_[candidate.index] || !assign(depth, candidate))
                continue;
            trace(depth == 0 ? Event::Begin : Event::Assigned, level.vertex, candidate);
            if (depth + 1 < levels_.size()) {
                open(++depth);
            } else if (isExclusiveEnough()) {
                trace(Event::Match, level.vertex, candidate);
                budget_.keep(matches, {assigned_.front(), assigned_});
            }
        }
    }

private:
    /// A vertex, and the edge by which it hangs on one that is assigned before it.
    struct Level {
        std::uint32_t vertex = 0;
        std::uint32_t edge = noIndex;
        std::span<const NodeId> left;
    };

    /// Where to begin: the vertex that accepts the fewest nodes. Only the first few are compared, to save
    /// time.
    std::uint32_t rarestVertex() const {
        constexpr std::size_t compared = 16;
        for (std::uint32_t vertex = 0;
             tracer_ != nullptr && tracer_->onlyStart() && vertex < rules_.vertices.size(); ++vertex) {
            if (rules_.vertices[vertex].accepts(model_[tracer_->onlyStart()]))
                return vertex;
        }
        std::uint32_t rarest = 0;
        std::size_t fewest = model_.nodes.size() + 1;
        for (std::uint32_t vertex = 0; vertex < std::min(rules_.vertices.size(), compared); ++vertex) {
            const auto count = static_cast<std::size_t>(
                std::ranges::count_if(model_.nodes, rules_.vertices[vertex].accepts));
            if (count < fewest && (count > 0 || !onDeadEnd_)) {
                rarest = vertex;
                fewest = count;
            }
        }
        return rarest;
    }

    /// Breadth first, so that each vertex has few candidates: the neighbours of a node already chosen.
    void plan() {
        std::vector<bool> isPlanned(rules_.vertices.size());
        const auto add = [&](std::uint32_t vertex, std::uint32_t edge) {
            if (!isPlanned[vertex])
                levels_.push_back({vertex, edge, {}});
            isPlanned[vertex] = true;
        };
        add(rarestVertex(), noIndex);
        std::uint32_t unconnected = 0;
        for (std::size_t place = 0; place < rules_.vertices.size(); ++place) {
            while (place == levels_.size())
                add(unconnected++, noIndex);
            for (const std::uint32_t edge : touching_[levels_[place].vertex]) {
                add(rules_.edges[edge].from, edge);
                add(rules_.edges[edge].to, edge);
            }
        }
    }

    void open(std::size_t depth) {
        Level& level = levels_[depth];
        if (level.edge == noIndex) {
            level.left = model_[model_[start_].graph].nodes;
            return;
        }
        const GraphQuery::Edge& edge = rules_.edges[level.edge];
        level.left = edge.to == level.vertex ? model_.consumers[assigned_[edge.from].index]
                                             : model_.producers[assigned_[edge.to].index];
        if (onDeadEnd_ && std::ranges::all_of(level.left, [&](NodeId node) { return isUsed_[node.index]; }))
            refuse(Cause::NoNeighbour, depth, level.vertex, {}, level.edge);
    }

    void release(std::uint32_t vertex) {
        if (const NodeId node = std::exchange(assigned_[vertex], {})) {
            isUsed_[node.index] = false;
            trace(Event::Back, vertex, node);
        }
    }

    void trace(Event event, std::uint32_t vertex, NodeId node) const {
        if (tracer_ != nullptr)
            tracer_->note({event, node, {}, vertex}, assigned_);
    }

    bool assign(std::size_t depth, NodeId candidate) {
        const Level& level = levels_[depth];
        if (!rules_.vertices[level.vertex].accepts(model_[candidate]))
            return refuse(Cause::Predicate, depth, level.vertex, candidate, level.edge);
        const auto nodeAt = [&](std::uint32_t vertex) {
            return vertex == level.vertex ? candidate : assigned_[vertex];
        };
        for (const std::uint32_t index : touching_[level.vertex]) {
            const NodeId from = nodeAt(rules_.edges[index].from);
            const NodeId to = nodeAt(rules_.edges[index].to);
            if (from && to && !std::ranges::binary_search(model_.producers[to.index], from))
                return refuse(Cause::Edge, depth, level.vertex, candidate, index);
        }
        if (rules_.exclusive && !onDeadEnd_ && hasExtraProducer(level.vertex, candidate))
            return refuse(Cause::ExtraProducer, depth, level.vertex, candidate, noIndex);
        assigned_[level.vertex] = candidate;
        isUsed_[candidate.index] = true;
        return true;
    }

    bool hasExtraProducer(std::uint32_t vertex, NodeId node) const {
        return !sources_[vertex].empty() &&
               std::ranges::count_if(model_.producers[node.index], [&](NodeId producer) {
                   return counts(producer);
               }) > std::ssize(sources_[vertex]);
    }

    bool counts(NodeId producer) const {
        return !rules_.withoutConstants || !model_[producer].op->isConstant;
    }

    bool isExclusiveEnough() const {
        for (std::uint32_t vertex = 0; rules_.exclusive && vertex < assigned_.size(); ++vertex) {
            const NodeId node = assigned_[vertex];
            if (hasExtraProducer(vertex, node)) {
                const NodeId extra =
                    *std::ranges::find_if(model_.producers[node.index], [&](NodeId producer) {
                        return counts(producer) &&
                               std::ranges::none_of(sources_[vertex], [&](std::uint32_t source) {
                                   return assigned_[source] == producer;
                               });
                    });
                return refuse(Cause::ExtraProducer, assigned_.size(), vertex, node, noIndex, extra);
            }
            for (const NodeId consumer : model_.consumers[node.index]) {
                if (feeds_[vertex] && !isUsed_[consumer.index])
                    return refuse(Cause::ExtraConsumer, assigned_.size(), vertex, node, noIndex, consumer);
            }
        }
        return true;
    }

    bool refuse(Cause cause, std::size_t depth, std::uint32_t vertex, NodeId candidate, std::uint32_t edge,
                NodeId intruder = {}) const {
        trace(cause == Cause::Predicate ? Event::WrongNode
                                        : (cause == Cause::Edge ? Event::NoEdge : Event::NotExclusive),
              vertex, candidate);
        if (onDeadEnd_)
            onDeadEnd_({cause, assigned_, depth, start_, vertex, candidate, edge, intruder});
        return false;
    }

    const Model& model_;
    const GraphRules& rules_;
    StepBudget& budget_;
    const std::function<void(const DeadEnd&)>& onDeadEnd_;
    Tracer* tracer_;
    /// By vertex: its edges, the vertices with an edge to it, and whether it has an edge to any.
    std::vector<std::vector<std::uint32_t>> touching_;
    std::vector<std::set<std::uint32_t>> sources_;
    std::vector<bool> feeds_;
    std::vector<Level> levels_;
    std::vector<NodeId> assigned_;
    std::vector<bool> isUsed_;
    NodeId start_;
};

} // namespace

GraphRules rulesOf(const Model& model, const GraphQuery& query, const Reading& reading) {
    const Reading shared = reading.about(model, query.withoutConstants);
    GraphRules rules{{}, query.edges, query.exclusive, query.withoutConstants};
    for (const GraphQuery::Vertex& vertex : query.vertices)
        rules.vertices.push_back({vertex.name, Predicate(model, vertex.predicate, {}, shared)});
    return rules;
}

Result<Matches> findSubgraphs(const Model& model, const GraphRules& rules, SearchLimits bounds,
                              const Control& control, const std::function<void(const DeadEnd&)>& onDeadEnd,
                              Tracer* tracer) {
    if (rules.vertices.empty() ||
        std::ranges::any_of(rules.vertices, [](const auto& one) { return !one.accepts; }))
        return failure("a graph needs at least one vertex, and a predicate for each");
    if (std::ranges::any_of(rules.edges, [&](const auto& edge) {
            return std::max(edge.from, edge.to) >= rules.vertices.size();
        }))
        return failure("an edge names a vertex that the graph does not have");
    StepBudget budget(bounds, control);
    SubgraphFinder finder(model, rules, budget, onDeadEnd, tracer);
    Matches matches;
    std::ranges::transform(rules.vertices, std::back_inserter(matches.labels), &GraphRules::Vertex::name);
    for (std::size_t index = 0; index < model.nodes.size() && !budget.isSpent(); ++index)
        finder.findFrom(NodeId(index), matches);
    std::ranges::sort(matches.list, {}, &Match::nodes);
    return budget.finish(std::move(matches));
}

} // namespace opscope
