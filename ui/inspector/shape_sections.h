#pragma once

#include "core/infer/origin.h"
#include "ui/inspector/page_writer.h"

namespace opscope {

/// A value's type, in which each dimension is a link of the kind "axis" to where it comes from.
QString linkedType(const PageWriter& page, const Value& value);

/// What the number of such a link stands for.
std::pair<ValueId, std::size_t> axisOfLink(std::uint64_t number);

/// A link for each axis, and the steps of `origin` under its own, if it is about this value.
void writeAxes(PageWriter& page, const Model& model, const Value& value, const SizeOrigin* origin);

/// What the model's shapes rest on.
void writeAssumptions(PageWriter& page, const Model& model);

} // namespace opscope
