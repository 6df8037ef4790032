#pragma once

#include "core/graph/model.h"

#include <QString>

#include <functional>

class QWidget;

namespace opscope {

/// Lists the operator types of the main graph, and calls `take` with those that the user ticks.
void askForOperatorTypes(QWidget* parent, const Model& model, const QString& backend,
                         const std::function<void(const std::vector<std::string>&)>& take);

} // namespace opscope
