#pragma once

#include "core/check/problems.h"

namespace opscope {

/// What `opscope check` prints.
std::string problemsText(const Model& model, std::span<const Problem> problems);
std::string problemsJson(const Model& model, std::span<const Problem> problems);

} // namespace opscope
