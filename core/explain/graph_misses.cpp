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

double closenessOf(const DeadEnd& end) {
    const auto count = static_cast<double>(end.assignedCount);
    const auto all = static_cast<double>(end.assigned.size());
    switch (end.cause) {
    case Cause::NoNeighbour: return (count - 0.1) / all;
    case Cause::Predicate: return count / all;
    case Cause::Edge: return (count + 0.5) / all;
    default: return (count - 0.25) / all;
    }
}

Account accountOf(const Inquiry& inquiry, const GraphQuery& query, const Stop& stop) {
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
    const Node& node = model[end.candidate];
    const Failure failure =
        whyFalse(model, vertex.predicate, Arity::Node, {&node, &node}, {}, inquiry.reading());
    Account account{fmt::format("{} {}, where '{}' wants {}", neighbour, withArticle(node.type()),
                                vertex.name, failure.phrase),
                    failure.condition->origin};
    if (failure.condition->kind == Expr::Kind::Types)
        account.edit = alsoType(inquiry, *failure.condition, node);
    return account;
}

Suspect suspectOf(const Inquiry& inquiry, const GraphQuery& query, Stop stop) {
    const DeadEnd& end = stop.end;
    NearMiss miss{end.start, end.intruder ? end.intruder : end.candidate, stop.assigned, stop.closeness};
    std::erase(miss.matched, NodeId());
    if (!miss.blockedAt) {
        const GraphQuery::Edge& edge = query.edges[end.edge];
        miss.blockedAt = stop.assigned[edge.to == end.vertex ? edge.from : edge.to];
    }
    return {std::move(miss),
            [&inquiry, &query, stop = std::move(stop)] { return accountOf(inquiry, query, stop); }};
}

} // namespace

Result<void> findMisses(Inquiry& inquiry, const GraphQuery& query) {
    std::map<NodeId, Stop> furthest;
    const auto note = [&](const DeadEnd& end) {
        if (inquiry.node && end.candidate != inquiry.node &&
            std::ranges::count(end.assigned, inquiry.node) == 0)
            return;
        if (Stop& stop = furthest[end.start]; closenessOf(end) > stop.closeness)
            stop = {end, {end.assigned.begin(), end.assigned.end()}, closenessOf(end)};
    };
    const GraphRules rules = rulesOf(inquiry.model, query, inquiry.reading());
    const Result<Matches> searched =
        findSubgraphs(inquiry.model, rules, {20'000, 20'000'000}, inquiry.control, note);
    if (!searched)
        return errorOf(searched);
    inquiry.complete = searched->complete;
    for (auto& [start, stop] : furthest)
        inquiry.suspects.push_back(suspectOf(inquiry, query, std::move(stop)));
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
    inquiry.suspects.push_back({{node.id, node.id}, [reason] { return Account{reason}; }});
    return {};
}

} // namespace opscope
