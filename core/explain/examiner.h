#pragma once

#include "core/match/predicate.h"

#include <map>

namespace opscope {

enum class Truth : std::uint8_t;

/// The one condition within a predicate that decided against a place.
struct Culprit {
    const Expr* condition = nullptr;
    /// "“attr.group > 1”, as attr.group is 1"
    std::string phrase;
    /// Whether `phrase` tells a name or an id, which no other place shares.
    bool tellsName = false;
};

/// Takes predicates apart. They must outlive it, since it keeps each part that it has made ready.
class Examiner {
public:
    Examiner(const Model& model, Reading reading, std::vector<std::string> labels = {})
        : model_(model), reading_(std::move(reading)), labels_(std::move(labels)) {}

    Culprit whyFalse(const Expr& predicate, Arity arity, const Subjects& subjects);
    Culprit whyTrue(const Expr& predicate, Arity arity, const Subjects& subjects);

    /// Whether it is an `and` whose first condition holds, and just one of the others does not.
    bool failsNarrowly(const Expr& predicate, const Node& node);

private:
    class Descent;

    const Predicate& ready(const Expr& expr);
    Truth truthOf(const Expr& expr, const Subjects& subjects);

    const Model& model_;
    Reading reading_;
    std::vector<std::string> labels_;
    std::map<const Expr*, Predicate> ready_;
};

} // namespace opscope
