#pragma once

#include "core/measure/totals.h"

namespace opscope {

/// What `opscope costs` prints. The text lists the costliest rows first, and leaves out those that cost
/// nothing.
std::string costsText(const Model& model, const Breakdown& breakdown, RowsBy by);
std::string costsJson(const Model& model, const Breakdown& breakdown, RowsBy by);
std::string costsCsv(const Model& model, const Breakdown& breakdown, RowsBy by);

/// A line for each measure.
std::string totalsText(const Totals& totals);

/// What the multiply-adds leave out, as a sentence; empty if nothing.
std::string gapsText(const Totals& totals);

} // namespace opscope
