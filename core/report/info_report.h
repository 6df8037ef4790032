#pragma once

#include "core/measure/totals.h"

namespace opscope {

/// What `opscope info` prints. `totals` are those of the whole model.
std::string infoText(const Model& model, const Totals& totals, const std::string& summary);
std::string infoJson(const Model& model, const Totals& totals, const std::string& summary);

} // namespace opscope
