#pragma once

#include "core/base/control.h"
#include "core/match/predicate.h"
#include "core/query/syntax.h"

namespace opscope {

class Tracer;

/// `search kind from … stop … exclude … hide …`, with callables. An empty one holds for no node.
struct SearchRules {
    SearchKind kind = SearchKind::Linked;
    NodePredicate from;
    NodePredicate stop;
    NodePredicate exclude;
    NodePredicate hide;
};

/// The rules keep a reference to the model.
SearchRules rulesOf(const Model& model, const SearchQuery& query, const Reading& reading = {});

struct Cone {
    /// In visiting order.
    std::vector<NodeId> nodes;
    /// By node index: the node from which the search came to it, reported or not; for a root, itself.
    std::vector<NodeId> cameFrom;
};

Result<Cone> searchCone(const Model& model, const SearchRules& rules, const Control& control = {},
                        Tracer* tracer = nullptr);

} // namespace opscope
