#pragma once

#include "core/infer/origin.h"

namespace opscope {

/// For each axis of the value with this name, or for one axis, which counts from the end if it is below zero.
Result<std::vector<SizeOrigin>> findOrigins(const Model& model, std::string_view valueName,
                                            std::optional<std::int64_t> axis = {},
                                            const Control& control = {});

} // namespace opscope
