#pragma once

#include "core/graph/model.h"
#include "core/match/reading.h"
#include "core/query/syntax.h"

#include <functional>

namespace opscope {

struct Datum;
class Scratch;

/// What the names in an expression stand for.
struct Subjects {
    /// In a guard, null for a value without a producer.
    const Node* x = nullptr;
    const Node* y = nullptr;
    ValueId v;
    /// By label. One that is not bound is unknown.
    std::span<const ValueId> bindings;
};

/// An expression made ready for one model, which must outlive it. Copies are cheap, and any thread may call
/// it.
class Predicate {
public:
    /// `labels` names the bindings that it will be given. An analysis that it reads is made here if need be,
    /// with no way to cancel; prepareFields() makes it beforehand.
    Predicate(const Model& model, const Expr& expr, std::span<const std::string> labels = {},
              const Reading& reading = {});

    /// Whether it is true. Unknown never matches.
    bool operator()(const Subjects& subjects) const;
    bool operator()(const Node& x) const { return (*this)(Subjects{&x, &x}); }
    bool operator()(const Node& x, const Node& y) const { return (*this)(Subjects{&x, &y}); }

    /// What it yields. That may point into `scratch` and into this object.
    Datum evaluate(const Subjects& subjects, Scratch& scratch) const;

    struct Program;

private:
    std::shared_ptr<const Program> program_;
};

/// Makes the analyses that the fields in a query's predicates read, and no others.
Result<void> prepareFields(const Query& query, const Analyses& analyses, const Control& control = {});

using NodePredicate = std::function<bool(const Node& node)>;

/// Whether one of `names`, read as bare types are, means this operator.
bool hasType(const Operator& op, std::span<const TypeName> names);
bool hasType(const Model& model, const Operator& op, std::span<const TypeName> names, Strictness strictness);

} // namespace opscope
