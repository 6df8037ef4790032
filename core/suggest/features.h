#pragma once

#include "core/match/predicate.h"
#include "core/suggest/slots.h"

namespace opscope {

/// Something about a node or a value that may tell places apart.
struct NodeFeature {
    Expr expr;
    /// Greater for one that says less about the model's structure.
    int cost = 0;
    /// It is the type of the node that the slot is about.
    bool isOwnType = false;
};

/// Those worth trying on `samples`. None names a single node.
std::vector<NodeFeature> featuresFor(const Model& model, const Slot& slot, std::span<const Subjects> samples,
                                     std::span<const Let> lets);

/// What `expr` yields, as a literal or a short list of them; nothing if it is unknown or has no such text.
std::optional<Expr> valueOf(const Predicate& expr, const Subjects& subjects);

/// The node that a bare field speaks of; null for a value without a producer.
inline const Node* bareNodeOf(const Subjects& subjects, Arity arity) {
    return arity == Arity::Step ? subjects.y : subjects.x;
}

} // namespace opscope
