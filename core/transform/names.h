#pragma once

#include "core/graph/fresh_names.h"
#include "core/io/blueprint.h"

namespace opscope {

/// Renames each node whose name an earlier one in its graph has, since ONNX Runtime refuses those. Gives the
/// names that were repeated.
std::vector<std::string> makeNodeNamesUnique(Blueprint& blueprint);

std::string repeatedNamesNotice(const std::vector<std::string>& names);

} // namespace opscope
