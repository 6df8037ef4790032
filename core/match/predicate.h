#pragma once

#include "core/graph/model.h"
#include "core/query/syntax.h"

namespace opscope {

/// A predicate made ready for one model, which must outlive it. Copies are cheap, and any thread may call it.
class Predicate {
public:
    Predicate(const Model& model, const Expr& expr);

    /// Whether it is true. Unknown never matches.
    bool operator()(const Node& x) const { return (*this)(x, x); }
    bool operator()(const Node& x, const Node& y) const;

    struct Program;

private:
    std::shared_ptr<const Program> program_;
};

/// A warning for each bare type in `query` that neither ONNX nor the model knows.
std::vector<Diagnostic> unknownTypeWarnings(const Model& model, const Query& query);

} // namespace opscope
