#pragma once

#include "core/query/draft.h"
#include "core/query/vocabulary.h"

#include <QString>

#include <functional>

class QMenu;

namespace opscope {

/// What is known of the place where a condition is asked.
struct ConditionContext {
    /// Their attributes come first.
    std::vector<std::string> types;
    /// The values that it can speak of: "v", "$w".
    std::vector<std::string> values;
};

/// Lists the kinds of condition there are. `vocabulary` may be null.
void fillConditionMenu(QMenu& menu, const Vocabulary* vocabulary, const ConditionContext& context,
                       const std::function<void(const Condition&)>& chosen);

QString comparisonLabel(Comparison comparison);

} // namespace opscope
