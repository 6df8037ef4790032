#pragma once

#include "core/report/json.h"
#include "core/report/result_table.h"

namespace opscope {

/// A node or a value is its name. A constant of very many elements is a text that shows the first few.
Json datumJson(const Model& model, const Datum& datum, Scratch& scratch);

/// An object with a key for each column.
Json rowJson(const ResultTable& table, std::size_t row);

} // namespace opscope
