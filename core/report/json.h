#pragma once

#include "core/graph/value_type.h"
#include "core/measure/totals.h"

#include <nlohmann/json.hpp>

namespace opscope {

using Json = nlohmann::ordered_json;

/// Each has `null` for what is unknown.
Json dtypeJson(const ValueType& type);
Json shapeJson(const ValueType& type);
Json totalsJson(const Totals& totals);

/// What JSON and CSV call it: "multiply_adds".
std::string_view keyOf(Measure measure);

} // namespace opscope
