#pragma once

#include "core/query/draft.h"
#include "core/query/vocabulary.h"

#include <QString>

#include <functional>

class QMenu;

namespace opscope {

/// Lists the kinds of condition there are. The attributes of `types` come first. `vocabulary` may be null.
void fillConditionMenu(QMenu& menu, const Vocabulary* vocabulary, const std::vector<std::string>& types,
                       const std::function<void(const Condition&)>& chosen);

QString comparisonLabel(Comparison comparison);

} // namespace opscope
