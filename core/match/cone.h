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
    /// Values of the main graph at which it begins as well. Their nodes have to satisfy `from`.
    std::vector<ValueId> values;
};

/// The rules keep a reference to the model. Their values are those that alternatives of `from` name: as
/// `inputs[0].name == 'x'` in a search for users, and as `outputs[0].name == 'x'` in the others.
SearchRules rulesOf(const Model& model, const SearchQuery& query, const Reading& reading = {});

struct Cone {
    /// In visiting order.
    std::vector<NodeId> nodes;
    /// By node index: the node from which the search came to it, reported or not; for a root, itself.
    std::vector<NodeId> cameFrom;
    bool goesDown = false;
    /// The values at which it began.
    std::vector<ValueId> values;
    /// The model's outputs that it reaches if it goes down, and else the model's inputs; in the model's
    /// order.
    std::vector<ValueId> ends;
};

Result<Cone> searchCone(const Model& model, const SearchRules& rules, const Control& control = {},
                        Tracer* tracer = nullptr);

} // namespace opscope
