#pragma once

#include "core/graph/model.h"
#include "core/query/syntax.h"

namespace opscope {

struct PythonCondition {
    /// About PPQ's operations `x` and `y`.
    std::string text;
    bool needsRegex = false;
};

/// Python that is true where the predicate is, and false where that is false or unknown. `nameAnswer` gives
/// the variable that holds a named query's nodes. Throws a SyntaxError for what PPQ does not have.
PythonCondition pythonConditionOf(const Expr& predicate, const Model& model,
                                  const std::function<std::string(const Query&)>& nameAnswer);

} // namespace opscope
