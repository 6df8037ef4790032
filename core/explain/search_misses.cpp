#include "core/explain/miss_wording.h"

#include <fmt/format.h>

namespace opscope {
namespace {

Suspect refusedBy(Inquiry& inquiry, NodeId node, NodeId blocker, std::string_view clause,
                  const Expr& condition, double closeness) {
    const auto account = [&inquiry, node, blocker, clause, &condition] {
        const Model& model = inquiry.model;
        const Culprit culprit =
            inquiry.examiner.whyTrue(condition, Arity::Node, {&model[blocker], &model[blocker]});
        const std::string where = node == blocker
                                      ? "is reached, but"
                                      : "lies behind " + withArticle(model[blocker].type()) + ", where";
        return blaming(fmt::format("{} {} “{}” applies because of", model[node].type(), where, clause),
                       culprit);
    };
    return {{node, blocker, {}, closeness}, account};
}

} // namespace

Result<void> findMisses(Inquiry& inquiry, const SearchQuery& query) {
    const Model& model = inquiry.model;
    const SearchRules rules = rulesOf(model, query, inquiry.reading());
    const Result<Cone> unbounded = searchCone(model, {query.kind, rules.from}, inquiry.control);
    if (!unbounded)
        return errorOf(unbounded);
    const std::vector<NodeId>& cameFrom = inquiry.answer.cone()->cameFrom;
    const auto isExcluded = [&](NodeId node) { return rules.exclude && rules.exclude(model[node]); };

    for (const NodeId node : unbounded->nodes) {
        if (inquiry.isMatched[node.index] || (inquiry.node && node != inquiry.node))
            continue;
        // The last node on the way here that the real search came to is the one that held it back.
        NodeId blocker = node;
        if (!cameFrom[node.index])
            blocker = unbounded->cameFrom[node.index];
        while (inquiry.node && !cameFrom[blocker.index])
            blocker = unbounded->cameFrom[blocker.index];
        if (!cameFrom[blocker.index])
            continue;
        if (isExcluded(blocker) && (blocker == node || inquiry.node))
            inquiry.suspects.push_back(refusedBy(inquiry, node, blocker, "exclude", *query.exclude, 0.9));
        else if (blocker == node)
            inquiry.suspects.push_back(refusedBy(inquiry, node, blocker, "hide", *query.hide, 0.7));
        else if (!isExcluded(blocker))
            inquiry.suspects.push_back(refusedBy(inquiry, node, blocker, "stop", *query.stop, 0.8));
    }
    if (inquiry.node && inquiry.suspects.empty()) {
        const std::string reason =
            fmt::format("No root of the search {} this {}",
                        query.kind == SearchKind::Users ? "feeds" : "depends on", model[inquiry.node].type());
        inquiry.suspects.push_back(
            {{inquiry.node, inquiry.node}, [reason, &query] { return Account{reason, query.from.origin}; }});
    }
    return {};
}

} // namespace opscope
