#pragma once

#include "core/infer/inference.h"

#include <QDialog>

namespace opscope {

/// Asks for the types of the values with these names, and calls `take` with those that the user states.
void askForTypes(QWidget* parent, const std::vector<std::string>& names,
                 const std::function<void(const StatedTypes&)>& take);

} // namespace opscope
