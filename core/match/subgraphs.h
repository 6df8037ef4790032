#pragma once

#include "core/match/predicate.h"
#include "core/match/step_budget.h"
#include "core/query/syntax.h"

namespace opscope {

class Tracer;

/// `graph … edges … exclusive`, with callables.
struct GraphRules {
    struct Vertex {
        std::string name;
        NodePredicate accepts;
    };

    std::vector<Vertex> vertices;
    std::vector<GraphQuery::Edge> edges;
    bool exclusive = false;
    /// A Constant does not count against `exclusive`.
    bool withoutConstants = false;
};

/// The rules keep a reference to the model.
GraphRules rulesOf(const Model& model, const GraphQuery& query, const Reading& reading = {});

/// Why an assignment of nodes to vertices goes no further.
struct DeadEnd {
    enum class Cause : std::uint8_t { Predicate, NoNeighbour, Edge, ExtraProducer, ExtraConsumer };

    Cause cause = Cause::Predicate;
    /// By vertex; the id that names nothing where there is none yet.
    std::span<const NodeId> assigned;
    std::size_t assignedCount = 0;
    /// The node at which this search began.
    NodeId start;
    std::uint32_t vertex = 0;
    /// The node tried for `vertex`, but for NoNeighbour.
    NodeId candidate;
    /// The edge that was followed, or for Edge the one that is missing; noIndex at a start.
    std::uint32_t edge = noIndex;
    /// For ExtraProducer and ExtraConsumer.
    NodeId intruder;
};

/// Every assignment of distinct nodes of one graph to the vertices. With `onDeadEnd`, it takes no short cuts
/// and tells of each dead end.
Result<Matches> findSubgraphs(const Model& model, const GraphRules& rules, SearchLimits bounds = {},
                              const Control& control = {},
                              const std::function<void(const DeadEnd&)>& onDeadEnd = {},
                              Tracer* tracer = nullptr);

} // namespace opscope
