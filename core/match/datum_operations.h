#pragma once

#include "core/analysis/datum.h"
#include "core/query/expression.h"

/// Python's operations on data. Where Python would raise, and wherever an operand is unknown, so is the
/// result.
namespace opscope {

Truth truthiness(const Datum& datum, Scratch& scratch);
Truth compare(const Datum& left, Operation operation, const Datum& right, Scratch& scratch);
Datum calculate(const Datum& left, Operation operation, const Datum& right, Scratch& scratch);
/// Python's range(), as a list.
Datum wholeNumbers(const Datum& from, const Datum& to, Scratch& scratch);
Datum length(const Datum& datum);
Datum element(const Datum& list, const Datum& index, Scratch& scratch);
Datum slice(const Datum& list, const Datum& from, const Datum& to, Scratch& scratch);

} // namespace opscope
