#include "core/explain/fused_operators.h"
#include "core/explain/miss_wording.h"
#include "core/match/subgraphs.h"
#include "core/query/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace opscope {
namespace {

using Cause = DeadEnd::Cause;

/// A DeadEnd with its own copy of the assigned nodes, since the search reuses its array.
struct Stop {
    DeadEnd end;
    std::vector<NodeId> assigned;
    double closeness = 0;
};

double closenessOf(const DeadEnd& end, bool isInTheWay) {
    const auto count = static_cast<double>(end.assignedCount);
    const auto all = static_cast<double>(end.assigned.size());
    switch (end.cause) {
    case Cause::NoNeighbour: return (count - 0.1) / all;
    case Cause::Predicate: return (count + (isInTheWay ? 0.4 : 0)) / all;
    case Cause::Edge: return (count + 0.5) / all;
    default: return (count - 0.25) / all;
    }
}

/// Whether the node that is wanted lies right behind the one that was refused.
bool isInTheWay(const Model& model, const GraphRules& rules, const DeadEnd& end) {
    if (end.cause != Cause::Predicate || end.edge == noIndex)
        return false;
    const auto& beyond = rules.edges[end.edge].to == end.vertex ? model.consumers : model.producers;
    return std::ranges::any_of(beyond[end.candidate.index], [&](NodeId node) {
        return std::ranges::count(end.assigned, node) == 0 && rules.vertices[end.vertex].accepts(model[node]);
    });
}

/// Why `node` cannot be that vertex; `subject` is the start of the sentence.
Account refusalOf(Inquiry& inquiry, const GraphQuery::Vertex& vertex, const Node& node,
                  std::string_view subject) {
    const Culprit culprit = inquiry.examiner.whyFalse(vertex.predicate, Arity::Node, {&node, &node});
    return blaming(
        fmt::format("{} {}, where '{}' wants", subject, withArticle(node.type()), vertex.name), culprit,
        culprit.condition->kind == Expr::Kind::Types ? alsoType(inquiry, *culprit.condition, node)
                                                     : withoutCondition(inquiry, vertex.predicate, culprit));
}

Account accountOf(Inquiry& inquiry, const GraphQuery& query, const Stop& stop) {
    const Model& model = inquiry.model;
    const DeadEnd& end = stop.end;
    const GraphQuery::Vertex& vertex = query.vertices[end.vertex];
    const auto typeAt = [&](std::uint32_t place) {
        return model[place == end.vertex ? end.candidate : stop.assigned[place]].type();
    };
    if (end.cause == Cause::ExtraProducer || end.cause == Cause::ExtraConsumer) {
        return {fmt::format("{} {} {}, so this match is not exclusive", typeAt(end.vertex),
                            end.cause == Cause::ExtraProducer ? "also reads" : "also feeds",
                            withArticle(model[end.intruder].type())),
                query.exclusiveClause, TextEdit{"Drop “exclusive”", query.exclusiveClause, ""}};
    }
    const GraphQuery::Edge* edge = end.edge == noIndex ? nullptr : &query.edges[end.edge];
    if (end.cause == Cause::Edge) {
        return {fmt::format("{} does not feed {}, where the pattern has {} -> {}", typeAt(edge->from),
                            typeAt(edge->to), query.vertices[edge->from].name, query.vertices[edge->to].name),
                edge->origin};
    }
    std::string neighbour = "This is";
    if (edge != nullptr)
        neighbour = edge->to == end.vertex ? typeAt(edge->from) + " feeds" : typeAt(edge->to) + " reads";
    if (end.cause == Cause::NoNeighbour)
        return {fmt::format("{} no further node that could be '{}'", neighbour, vertex.name), edge->origin};
    return refusalOf(inquiry, vertex, model[end.candidate], neighbour);
}

Suspect suspectOf(Inquiry& inquiry, const GraphQuery& query, Stop stop) {
    const DeadEnd& end = stop.end;
    NearMiss miss{end.start, end.intruder ? end.intruder : end.candidate, stop.assigned, stop.closeness};
    std::erase(miss.matched, NodeId());
    if (!miss.blockedAt) {
        const GraphQuery::Edge& edge = query.edges[end.edge];
        miss.blockedAt = stop.assigned[edge.to == end.vertex ? edge.from : edge.to];
    }
    const bool isLoose = stop.closeness < 0.6;
    return {std::move(miss),
            [&inquiry, &query, stop = std::move(stop)] { return accountOf(inquiry, query, stop); }, false,
            isLoose};
}

constexpr SearchLimits graphLimits{20'000, 20'000'000};

/// Adds the places where all edges are there, and one node fails one of its conditions.
Result<void> suspectNarrowFailures(Inquiry& inquiry, const GraphQuery& query, const GraphRules& rules) {
    const auto hasSeveral = [](const auto& vertex) { return conjunctsOf(vertex.predicate).size() > 1; };
    if (std::ranges::none_of(query.vertices, hasSeveral))
        return {};
    GraphRules lenient = rules;
    for (std::size_t place = 0; place < rules.vertices.size(); ++place) {
        lenient.vertices[place].accepts = [&, place](const Node& node) {
            return rules.vertices[place].accepts(node) ||
                   inquiry.examiner.failsNarrowly(query.vertices[place].predicate, node);
        };
    }
    return findSubgraphs(inquiry.model, lenient, graphLimits, inquiry.control).map([&](const Matches& found) {
        inquiry.complete = inquiry.complete && found.complete;
        for (const Match& match : found.list) {
            std::vector<std::size_t> failing;
            for (std::size_t place = 0; place < match.nodes.size(); ++place) {
                if (!rules.vertices[place].accepts(inquiry.model[match.nodes[place]]))
                    failing.push_back(place);
            }
            if (failing.size() != 1)
                continue;
            const Node& node = inquiry.model[match.nodes[failing.front()]];
            NearMiss miss{match.root, node.id, match.nodes, 0.99};
            std::erase(miss.matched, node.id);
            inquiry.suspects.push_back(
                {std::move(miss), [&inquiry, &node, &vertex = query.vertices[failing.front()]] {
                     return refusalOf(inquiry, vertex, node, "All edges are there, but this is");
                 }});
        }
    });
}

} // namespace

Result<void> findMisses(Inquiry& inquiry, const GraphQuery& query) {
    const GraphRules rules = rulesOf(inquiry.model, query, inquiry.reading());
    std::map<NodeId, Stop> furthest;
    const auto note = [&](const DeadEnd& end) {
        if (inquiry.node && end.candidate != inquiry.node &&
            std::ranges::count(end.assigned, inquiry.node) == 0)
            return;
        if (query.withoutConstants && end.candidate && inquiry.model[end.candidate].op->isConstant)
            return;
        const double closeness = closenessOf(end, isInTheWay(inquiry.model, rules, end));
        if (Stop& stop = furthest[end.start]; closeness > stop.closeness)
            stop = {end, {end.assigned.begin(), end.assigned.end()}, closeness};
    };
    const Result<Matches> searched = findSubgraphs(inquiry.model, rules, graphLimits, inquiry.control, note);
    if (!searched)
        return errorOf(searched);
    inquiry.complete = searched->complete;
    for (auto& [start, stop] : furthest)
        inquiry.suspects.push_back(suspectOf(inquiry, query, std::move(stop)));
    if (const Result<void> added = suspectNarrowFailures(inquiry, query, rules); !added)
        return errorOf(added);
    std::vector<const Expr*> predicates;
    for (const GraphQuery::Vertex& vertex : query.vertices)
        predicates.push_back(&vertex.predicate);
    suspectFusedNodes(inquiry, [&](const Node& node) { return FusedForms::sentenceFor(predicates, node); });
    if (!inquiry.node || !furthest.empty())
        return {};

    const Node& node = inquiry.model[inquiry.node];
    const auto fits =
        std::ranges::find_if(rules.vertices, [&](const auto& vertex) { return vertex.accepts(node); });
    const std::string reason =
        fits == rules.vertices.end()
            ? fmt::format("{} meets the condition of none of the pattern's nodes", node.type())
            : fmt::format("{} could be '{}', but the rest of the pattern is not around it", node.type(),
                          fits->name);
    inquiry.suspects.push_back({{node.id, node.id}, [reason] { return Account{reason}; }, false, true});
    return {};
}

} // namespace opscope
