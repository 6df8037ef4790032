#pragma once

#include "core/query/pattern.h"

/// In a rule, a pattern's number means as much as was written: 1.4140 is more precise than 1.414.
namespace opscope {

/// Notes in `number`, whose value is set, how it was spelled.
void noteDigits(Pattern& number, std::string_view spelling);

/// Half a unit of the last digit written. It is 0 for a whole number and for one of one or two significant
/// digits, which are exact.
double toleranceOf(const Pattern& number);

/// With the digits that it was written with.
std::string printNumber(const Pattern& number);

} // namespace opscope
